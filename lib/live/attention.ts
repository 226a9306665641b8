import { lastSignOfLife, mayBeIdle } from "@/lib/agents/health";
import { HUMAN } from "@/lib/agents/names";
import { DEADLINE_NEAR_MS } from "@/lib/model/deferral";
import { type Agent, type AgentStatus, isKnownFirstHand } from "@/lib/model/kinds/agents";
import { type Approval, Severity } from "@/lib/model/kinds/approvals";
import type { DeliveryRecord } from "@/lib/model/kinds/deliveries";
import type { FollowUp } from "@/lib/model/kinds/followups";
import type { Gate } from "@/lib/model/kinds/gates";
import {
  hasSpan,
  type Incident,
  incidentInWords,
  type SpannedIncident,
} from "@/lib/model/kinds/incidents";
import type { Pin } from "@/lib/model/kinds/pins";
import type { Problem } from "@/lib/model/kinds/problems";
import type { Psychometrics } from "@/lib/model/kinds/psychometrics";
import type { MeshRecord } from "@/lib/model/record";
import { counted } from "@/lib/text/words";
import { AFTER_ALL_TIMES, HOUR, momentOf } from "@/lib/time/moment";
import type { AttentionItem } from "./summary";

/** An agent that has gone stale is critical for this long, and only a warning afterwards. */
const NEWLY_STALE_MS = HOUR;
/** With more broken files than this, they are combined into one item. */
const LISTED_PROBLEMS = 3;

export interface AttentionInputs {
  agents: Agent[];
  /** The most urgent pending approvals, of `approvalCount` in all. */
  approvals: Approval[];
  approvalCount: number;
  failing: DeliveryRecord[];
  waitingGates: Gate[];
  /** How many waiting gates are past their deadline, including those left out above. */
  overdueCount: number;
  /** The readings that have a concern. */
  strained: Psychometrics[];
  /** The follow-ups that an operator still waits for, and that have a due time. */
  due: FollowUp[];
  /** For each stale agent, the oldest of the follow-ups that it has not read, and their number. */
  unread: { first: FollowUp; count: number }[];
  /** The incidents that have not ended. */
  incidents: Incident[];
  /** The pins whose monitor is firing or broken. */
  monitors: Pin[];
  /** The latest problems, of `problemCount` in all. */
  problems: Problem[];
  problemCount: number;
}

/** What needs an operator: the worst first, then the nearest deadline, then the latest. */
export function attentionFor(inputs: AttentionInputs, now: number): AttentionItem[] {
  const order = Severity.options;
  // An agent with an open silence incident needs no separate warning that it is stale.
  const silent = inputs.incidents.filter(({ type }) => type === "silence");
  const isRedundant = ({ id, severity }: AttentionItem): boolean =>
    severity === "warning" &&
    silent.some(({ agent }) => id.startsWith(`agents/${agent ?? ""}/stale/`));
  const overdue = inputs.waitingGates.filter(({ timeoutAt }) => Date.parse(timeoutAt ?? "") <= now);
  return [
    ...inputs.agents
      .flatMap((agent) => aboutAgent(agent, inputs.approvals, now))
      .filter((item) => !isRedundant(item)),
    ...aboutUnconfirmedPauses(inputs.agents),
    ...inputs.approvals.flatMap((approval) => aboutApproval(approval, inputs, now)),
    ...inputs.failing.map(aboutDelivery),
    ...inputs.waitingGates.flatMap((gate) => aboutGate(gate, now)),
    ...inputs.strained.map(aboutStrain),
    ...inputs.due.flatMap((followUp) => aboutOverdue(followUp, now)),
    ...inputs.unread.map(aboutUnread),
    ...inputs.incidents.filter(hasSpan).map(aboutIncident),
    ...inputs.monitors.map((pin) => aboutMonitor(pin, now)),
    ...aboutProblems(inputs),
    ...aboutRest(inputs.approvals, inputs.approvalCount, "more waiting request", "The inbox"),
    ...aboutRest(overdue, inputs.overdueCount, "more overdue gate", "Operations › Gates"),
  ].sort(
    (a, b) =>
      order.indexOf(a.severity) - order.indexOf(b.severity) ||
      (a.deadline ?? AFTER_ALL_TIMES).localeCompare(b.deadline ?? AFTER_ALL_TIMES) ||
      (b.at ?? "").localeCompare(a.at ?? ""),
  );
}

const AGENT_SEVERITY: Partial<Record<AgentStatus, Severity>> = {
  halted: "critical",
  stale: "warning",
  degraded: "warning",
  paused: "info",
};

/** The most urgent of an agent's halts that wait for a verdict. */
function haltOf(agent: string | null, approvals: Approval[]): Approval | undefined {
  return approvals.find((each) => each.type === "halt" && each.agent === agent);
}

function aboutAgent(agent: Agent, approvals: Approval[], now: number): AttentionItem[] {
  const { id, status, reason: detail } = agent;
  // A halt that an operator ordered is not an emergency.
  const severity = status === "halted" && agent.haltedBy ? "info" : AGENT_SEVERITY[status];
  if (!severity || agent.retired) return [];
  const item = {
    ...pointingAt(agent),
    id: `agents/${id}/${status}`,
    severity,
    title: `${id} is ${status}`,
    detail,
  };
  if (agent.pauseEffect === "ignored") {
    const title = `${id} has acted while paused`;
    return [{ ...item, id: `pauses/${id}/ignored`, severity: "critical", title, at: null }];
  }
  if (status === "stale") {
    const intervalMinutes = agent.schedule?.intervalMinutes ?? null;
    const { at, freshUntil } = lastSignOfLife(agent.at, agent.workedAt ?? null, intervalMinutes);
    const newly = now - freshUntil < NEWLY_STALE_MS && !mayBeIdle({ ...agent, intervalMinutes });
    return [{ ...item, id: `${item.id}/${at ?? ""}`, severity: newly ? "critical" : severity }];
  }
  const halt = status === "halted" && !agent.haltedBy && haltOf(id, approvals);
  return [
    halt
      ? { ...pointingAt(halt), id: item.id, severity, title: item.title, detail }
      : { ...item, at: null },
  ];
}

/**
 * The agents that a pause is not known to have stopped, without the retired ones. An unconfirmed
 * pause is left out if the agent has halted, or is known only from other agents' messages.
 */
export function unstoppedAmong(agents: Agent[]): Agent[] {
  return agents.filter((agent) => {
    const { pauseEffect, status, retired } = agent;
    const isInDoubt =
      pauseEffect === "unconfirmed" && status !== "halted" && isKnownFirstHand(agent);
    return !retired && (pauseEffect === "ignored" || isInDoubt);
  });
}

function aboutUnconfirmedPauses(agents: Agent[]): AttentionItem[] {
  const [first, ...others] = unstoppedAmong(agents).filter(
    ({ pauseEffect }) => pauseEffect !== "ignored",
  );
  if (!first) return [];
  const who = others.length === 0 ? first.id : `${first.id} or ${others.length} more`;
  const title = `The pause may not stop ${who}`;
  const item = { ...pointingAt(first), id: "pauses/unconfirmed", at: null };
  return [{ ...item, severity: "warning", title, detail: first.reason }];
}

function aboutApproval(
  approval: Approval,
  { agents, approvals }: AttentionInputs,
  now: number,
): AttentionItem[] {
  const { agent, type, deadline, onTimeout, count, subject: title } = approval;
  const halted = type === "halt" ? agents.find(({ id }) => id === agent) : undefined;
  // A halted agent has an item of its own, and an operator has already dealt with the other two.
  if (halted?.status === "halted" || halted?.haltedBy || halted?.retired) return [];
  const item = pointingAt(approval);
  // A halt keeps its id while another status comes first, so that it raises no second alert.
  if (halted && haltOf(agent, approvals) === approval) item.id = `agents/${halted.id}/halted`;
  const near = deadline !== null && Date.parse(deadline) - now < DEADLINE_NEAR_MS;
  const sentences = [
    type === "consensus"
      ? "The agents cannot agree, and wait for a human."
      : `${agent ?? "An agent"} waits for a human.`,
    count > 1 && `It has asked ${counted(count, "time")}.`,
    onTimeout !== null && `On timeout: ${onTimeout}.`,
  ];
  const detail = sentences.filter(Boolean).join(" ");
  const severity = near ? "critical" : approval.severity;
  return [{ ...item, severity, title, detail, deadline }];
}

function aboutGate(gate: Gate, now: number): AttentionItem[] {
  const end = Date.parse(gate.timeoutAt ?? "");
  const span = gate.at === null ? Infinity : end - Date.parse(gate.at);
  const overdue = end <= now;
  // A gate that waits on the human is already listed as an approval until it is overdue.
  const near = gate.awaiting !== HUMAN && end - now < Math.min(DEADLINE_NEAR_MS, span / 4);
  if (!overdue && !near) return [];
  const title = `${gate.agent ?? "An agent"} still waits for ${gate.awaiting ?? "an answer"}`;
  const onTimeout = gate.fallback === null ? "" : ` On timeout: ${gate.fallback}.`;
  const detail = `Gate ${gate.key} is ${overdue ? "past" : "near"} its deadline.${onTimeout}`;
  const severity = overdue ? "warning" : "critical";
  return [{ ...pointingAt(gate), severity, title, detail, deadline: gate.timeoutAt }];
}

/** One item for the records that are too many to list. */
function aboutRest(
  listed: MeshRecord[],
  total: number,
  noun: string,
  view: string,
): AttentionItem[] {
  const last = listed.at(-1);
  if (!last || total <= listed.length) return [];
  const item = { ...pointingAt(last), id: `${last.kind}/more`, agent: null, at: null };
  const title = counted(total - listed.length, noun);
  return [{ ...item, severity: "warning", title, detail: `${view} lists them all.` }];
}

function aboutOverdue(followUp: FollowUp, now: number): AttentionItem[] {
  const { agent, subject, status, dueAt } = followUp;
  if (!(Date.parse(dueAt ?? "") <= now)) return [];
  const detail = `${agent ?? "The agent"} has not answered. Its status is "${status}".`;
  const title = `Overdue: ${subject}`;
  return [{ ...pointingAt(followUp), severity: "warning", title, detail, deadline: dueAt }];
}

function aboutUnread({ first, count }: { first: FollowUp; count: number }): AttentionItem {
  const agent = first.agent ?? "An agent";
  return {
    ...pointingAt(first),
    id: `followups/${agent}/unread`,
    severity: "warning",
    title: `${agent} is not known to have read ${counted(count, "message")} from an operator`,
    detail: `The agent is stale. The oldest has the status "${first.status}": ${first.subject}`,
  };
}

function aboutIncident(incident: SpannedIncident): AttentionItem {
  const { description, severity, acknowledgedBy } = incident;
  return {
    ...pointingAt(incident),
    severity: acknowledgedBy !== null ? "info" : severity === "critical" ? "critical" : "warning",
    title: description ?? "An incident",
    detail: incidentInWords(incident),
  };
}

function aboutMonitor(pin: Pin, now: number): AttentionItem {
  const { id, name, state, since, detail, silencedUntil } = pin;
  return {
    ...pointingAt(pin),
    id: `pins/${id}/${since ?? ""}`,
    at: since,
    severity: Date.parse(silencedUntil ?? "") > now ? "info" : "critical",
    title: `The monitor "${name}" ${state === "broken" ? "is broken" : "has fired"}`,
    detail: detail ?? "",
  };
}

function aboutStrain(readings: Psychometrics): AttentionItem {
  const { id, concern, reason } = readings;
  return {
    ...pointingAt(readings),
    id: `psychometrics/${id}/${concern ?? ""}`,
    // The readings' time is that of their last renewal, and not when the problem began.
    at: null,
    severity: "warning",
    title: `${id} is ${concern ?? "strained"}`,
    detail: reason ?? "",
  };
}

function aboutDelivery(delivery: DeliveryRecord): AttentionItem {
  const detail = `It is recorded, and being tried again: ${delivery.note ?? ""}`;
  const title = `Not delivered. ${delivery.subject}`;
  return { ...pointingAt(delivery), severity: "warning", title, detail };
}

function aboutProblems({ problems, problemCount }: AttentionInputs): AttentionItem[] {
  const items = problems.map((problem): AttentionItem => {
    const severity = problem.scope === "source" ? "warning" : "info";
    const name = problem.scope === "source" ? problem.path : problem.path.split("/").at(-1);
    const title = `Problem with ${name ?? ""}`;
    return { ...pointingAt(problem), severity, title, detail: problem.message };
  });
  const [first] = items.filter(({ severity }) => severity === "info");
  const whole = items.filter(({ severity }) => severity !== "info");
  const parts = problemCount - whole.length;
  if (!first || parts <= LISTED_PROBLEMS) return items;
  const title = `Problems with ${parts} files or tables`;
  return [
    ...whole,
    { ...first, title, detail: `Settings › Sources lists them all. The latest: ${first.detail}` },
  ];
}

function pointingAt(
  record: MeshRecord,
): Pick<AttentionItem, "id" | "agent" | "at" | "deadline" | "target"> {
  const { kind, id, agent } = record;
  return { id: `${kind}/${id}`, agent, at: momentOf(record), deadline: null, target: { kind, id } };
}
