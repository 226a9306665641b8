import type { Agent, PauseEffect, Runtime } from "@/lib/model/kinds/agents";
import { MINUTE, spanInWords } from "@/lib/time/moment";
import { isDaemon } from "./runtime";

/** A cycle that is already running when a pause begins is assumed to end within this time. */
export const LONGEST_CYCLE_MS = 10 * MINUTE;

/** Something that an agent did. `what` is a phrase that completes the sentence "It …". */
export interface AgentActivity {
  what: string;
  at: string;
}

/** The pauses that name one agent, or the whole mesh. */
export interface PauseInputs {
  /** The whole mesh is paused, and not only this agent. */
  mesh: boolean;
  /** When the latest of these pauses was set. */
  at: string | null;
  /** Why no pause file reaches the agent, as a clause. Null if one does. */
  outOfReach: string | null;
  /** The name of one of the agent's folders that no pause file names, as after a merge. */
  leftOut?: string;
  /** A sentence that says what was assumed in deciding that a pause file reaches the agent. */
  assumption: string | null;
  /** The last thing that the agent did after `at`. */
  lastAct: AgentActivity | null;
}

export interface StopInputs {
  pause: PauseInputs | null;
  runtime: Runtime | null;
  enforcement: Agent["enforcement"];
  /** Null if the agent has no budget row with a `sleep_mode`. Neither daemon runs without one. */
  sleepMode: boolean | null;
}

export interface PauseJudgement {
  effect: PauseEffect;
  reason: string;
}

/**
 * Whether an agent has been stopped. The script obeys both pause files and ignores `sleep_mode`.
 * meshd obeys `sleep_mode` and the mesh's file. agentd obeys only `sleep_mode`.
 */
export function judgePause(inputs: StopInputs, now: number): PauseJudgement | null {
  const { pause, runtime, sleepMode } = inputs;
  const asleep = sleepMode === true && isDaemon(runtime);
  if (!pause) {
    const reason = `It is asleep: its sleep_mode is on, so ${runtime ?? ""} starts no model run.`;
    return asleep ? { effect: "stopped", reason } : null;
  }

  const lead = pause.mesh ? "The whole mesh is paused" : "This agent is paused";
  const isEnforced = inputs.enforcement?.unseenCalls === 0;
  const whyUnstopped =
    asleep || isEnforced ? null : (pause.outOfReach ?? whyFileIsIgnored(inputs, pause));
  const obstacle = pause.leftOut
    ? `it runs as ${pause.leftOut}, and no pause file has that name`
    : whyUnstopped;
  const reason = stillActing(pause, obstacle, now);
  if (reason !== null) return { effect: "ignored", reason };
  if (obstacle !== null) {
    const asked = pause.mesh ? "The mesh is paused" : "A pause names it";
    return { effect: "unconfirmed", reason: `${asked}, but it may go on working: ${obstacle}.` };
  }
  if (isEnforced)
    return { effect: "stopped", reason: `${lead}. Its hook stops it at its next tool call.` };
  const sentences = [`${lead}.`, "It starts nothing new.", asleep ? null : pause.assumption];
  return { effect: "stopped", reason: sentences.filter(Boolean).join(" ") };
}

function whyFileIsIgnored(
  { runtime, sleepMode }: StopInputs,
  { mesh }: PauseInputs,
): string | null {
  if (sleepMode !== false || runtime === "script" || (runtime === "meshd" && mesh)) return null;
  if (runtime !== null) return `${runtime} ignores this pause file, and its sleep_mode is off`;
  const daemons = mesh ? "agentd ignores" : "meshd and agentd ignore";
  return `its sleep_mode is off, ${daemons} this pause file, and its runtime is not known`;
}

/**
 * Says how an agent acted after it was paused. Null if it did not, or if it only finished its cycle
 * and has been quiet since.
 */
function stillActing(
  { at, lastAct }: PauseInputs,
  obstacle: string | null,
  now: number,
): string | null {
  if (at === null || lastAct === null) return null;
  const delay = Date.parse(lastAct.at) - Date.parse(at);
  const mayBeFinishing = obstacle === null && delay <= LONGEST_CYCLE_MS;
  if (mayBeFinishing && now - Date.parse(lastAct.at) > LONGEST_CYCLE_MS) return null;
  const lead = `It ${lastAct.what} ${spanInWords(delay)} after it was paused`;
  if (obstacle !== null) return `${lead}: ${obstacle}.`;
  return `${lead}. ${mayBeFinishing ? "It may be finishing work that was under way." : "Stop it on its host."}`;
}
