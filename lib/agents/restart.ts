import type { Agent } from "@/lib/model/kinds/agents";
import { covers, type Pause } from "@/lib/model/kinds/pauses";
import { spanInWords } from "@/lib/time/moment";
import { freshForMs } from "./health";
import { MESHD_MESSAGE_COST } from "./runtime";

/** One thing that keeps an agent from working, and what clears it. */
export interface Obstacle {
  cause: "mesh-pause" | "pause" | "sleep" | "held" | "budget" | "halt" | "silence";
  why: string;
  remedy: string;
}

/**
 * Everything that keeps an agent from its next cycle. A status names only the first obstacle, but a
 * paused agent may also have spent its budget or crashed.
 */
export function obstaclesTo(agent: Agent, pauses: Pause[], now: number): Obstacle[] {
  const own = pauses.filter((pause) => covers(pause, agent.id));
  const stops = own.length > 0 ? own.map(paused) : [asleep(agent)];
  return [...stops, halted(agent), silent(agent, now)].filter((each) => each !== null);
}

function paused({ agent, by, reason }: Pause): Obstacle {
  const who = agent === null ? "The whole mesh" : "It";
  return {
    cause: agent === null ? "mesh-pause" : "pause",
    why: `${who} was paused ${by ? `by ${by}` : "by a file made by hand"}${reason ? `: ${reason}` : "."}`,
    remedy: "Lift the pause, and it goes on at its next cycle.",
  };
}

function asleep(agent: Agent): Obstacle | null {
  if (!agent.asleep) return null;
  return {
    cause: "sleep",
    why: "Its sleep_mode is on, which stops meshd and agentd.",
    remedy: "Wake it, which turns its sleep_mode off.",
  };
}

function halted({ budget, status, reason, haltedBy, runtime }: Agent): Obstacle | null {
  if (haltedBy) {
    const remedy = "Release it, which gives it its earlier budget back.";
    return { cause: "held", why: `${haltedBy} halted it.`, remedy };
  }
  const { spent = null, cutoff = null } = budget ?? {};
  const cost = runtime === "meshd" ? MESHD_MESSAGE_COST : 1;
  if (spent !== null && cutoff !== null && spent + cost > cutoff) {
    return {
      cause: "budget",
      why: `Its budget is ${spent < cutoff ? "too low for a message" : "spent"}: ${spent} of ${cutoff}.`,
      remedy: "Review what it did, then reset the budget or raise its cutoff.",
    };
  }
  if (status !== "halted") return null;
  return {
    cause: "halt",
    why: reason,
    remedy: budget
      ? "Deal with what its halt message reports, then reset its budget, which clears its count of blocked actions."
      : "Deal with what its halt message reports, then run its next cycle on its host.",
  };
}

function silent(
  { at, autonomous, host, schedule, status, reason, runtime }: Agent,
  now: number,
): Obstacle | null {
  const minutes = schedule?.intervalMinutes ?? null;
  const quietMs = now - Date.parse(at ?? "");
  const isOverdue = autonomous !== false && runtime !== "agentd" && quietMs > freshForMs(minutes);
  if (status !== "stale" && !isOverdue) return null;
  const where = host ? `On ${host}` : "On its host";
  const pace = minutes === null ? "" : ` every ${minutes} min`;
  return {
    cause: "silence",
    why: status === "stale" ? reason : `It has not reported for ${spanInWords(quietMs)}.`,
    remedy: `Compositor does not start processes. ${where}, check that the machine is up, and that the cron job or service that runs this agent${pace} is on. Its next report clears this.`,
  };
}
