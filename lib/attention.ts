import type { Agent, AgentStatus } from "@/lib/model/agent";
import type { Gate } from "@/lib/model/operations";
import type { Problem } from "@/lib/model/source";
import { MINUTE, momentOf } from "./moment";
import { HUMAN } from "./names";
import type { AttentionItem } from "./summary";

type Severity = AttentionItem["severity"];

/** A gate on a human turns critical this long before its deadline. */
export const DEADLINE_NEAR_MS = 15 * MINUTE;
/** Beyond this many, broken files are one item. */
const LISTED_PROBLEMS = 3;

export interface Situation {
  agents: Agent[];
  waitingGates: Gate[];
  /** The latest problems, of `problemCount` in all. */
  problems: Problem[];
  problemCount: number;
}

/** What needs an operator: the worst first, then the nearest deadline, then the latest. */
export function attentionFor(situation: Situation, now: number): AttentionItem[] {
  const order: Severity[] = ["critical", "warning", "info"];
  return [
    ...situation.agents.flatMap(aboutAgent),
    ...situation.waitingGates.flatMap((gate) => aboutGate(gate, now)),
    ...aboutProblems(situation),
  ].sort(
    (a, b) =>
      order.indexOf(a.severity) - order.indexOf(b.severity) ||
      (a.deadline ?? "9").localeCompare(b.deadline ?? "9") ||
      (b.at ?? "").localeCompare(a.at ?? ""),
  );
}

const AGENT_SEVERITY: Partial<Record<AgentStatus, Severity>> = {
  halted: "critical",
  stale: "warning",
  degraded: "warning",
  paused: "info",
};

function aboutAgent(agent: Agent): AttentionItem[] {
  const severity = AGENT_SEVERITY[agent.status];
  if (!severity) return [];
  const title = `${agent.id} is ${agent.status}`;
  const at = agent.status === "stale" ? momentOf(agent) : null;
  return [{ ...pointingAt(agent), severity, title, detail: agent.reason, at }];
}

function aboutGate(gate: Gate, now: number): AttentionItem[] {
  const left = gate.timeoutAt === null ? Infinity : Date.parse(gate.timeoutAt) - now;
  const onHuman = gate.awaiting === HUMAN;
  if (!onHuman && left > 0) return [];
  const waiter = gate.agent ?? "An agent";
  const title = onHuman
    ? `${waiter} waits for a human`
    : `${waiter} still waits for ${gate.awaiting ?? "an answer"}`;
  const detail = [
    `Gate ${gate.key}${gate.session === null ? "" : ` in ${gate.session}`}`,
    left > 0 ? " is waiting." : " is past its deadline.",
    gate.fallback === null ? "" : ` On timeout: ${gate.fallback}.`,
  ].join("");
  const severity = onHuman && left > 0 && left < DEADLINE_NEAR_MS ? "critical" : "warning";
  return [{ ...pointingAt(gate), severity, title, detail, deadline: gate.timeoutAt }];
}

function aboutProblems({ problems, problemCount }: Situation): AttentionItem[] {
  const items = problems.map((problem): AttentionItem => {
    const severity = problem.scope === "source" ? "warning" : "info";
    const name = problem.scope === "source" ? problem.path : problem.path.split("/").at(-1);
    return {
      ...pointingAt(problem),
      severity,
      title: `Problem with ${name ?? ""}`,
      detail: problem.message,
    };
  });
  const [first] = items.filter(({ severity }) => severity === "info");
  const whole = items.filter(({ severity }) => severity !== "info");
  const parts = problemCount - whole.length;
  if (!first || parts <= LISTED_PROBLEMS) return items;
  const title = `Problems with ${parts} files or tables`;
  return [
    ...whole,
    { ...first, title, detail: `Operations lists them all. The latest: ${first.detail}` },
  ];
}

function pointingAt(
  record: Agent | Gate | Problem,
): Pick<AttentionItem, "id" | "agent" | "at" | "deadline" | "target"> {
  const { kind, id, agent } = record;
  return { id: `${kind}/${id}`, agent, at: momentOf(record), deadline: null, target: { kind, id } };
}
