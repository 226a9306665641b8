import type { Agent } from "@/lib/model/kinds/agents";
import type { Budget } from "@/lib/model/kinds/budgets";
import type { Run } from "@/lib/model/kinds/runs";
import { counted, dollarsInWords } from "@/lib/text/words";
import { MINUTE, spanInWords } from "@/lib/time/moment";
import { judgePause, type StopInputs } from "./pause";
import { MESHD_MESSAGE_COST } from "./runtime";

/** The mesh's own tools call a heartbeat stale after this long. */
const STALE_AFTER_MS = 30 * MINUTE;
const CLOCK_SLACK_MS = 5 * MINUTE;
export const FAILED_RUNS = 3;
const BLOCKED_ACTIONS = 2;
export const NEARLY_SPENT = 0.9;
const LONG_BACKLOG = 25;

const ON_TIME = "It reports on time.";
const AT_WORK = "Its latest run shows recent work.";
const ALL_WELL = "Its budget, runs, gates and backlog are in order, as far as they are known.";

/** What an agent has spent today and its limit, in dollars, and when the next day begins. */
export interface DailyLimitReached {
  spent: number;
  limit: number;
  until: string;
}

/** All that an agent's status is judged from. Null is "no data". */
export interface HealthInputs extends StopInputs {
  /** The name of the host or peer that serves the agent, if that is unreachable. */
  unreachable: string | null;
  watched: boolean;
  autonomous: boolean | null;
  reportedAt: string | null;
  intervalMinutes: number | null;
  /** The run whose transcript or telemetry grew last. */
  latestRun: Pick<Run, "id" | "status" | "lastAt" | "runningTool" | "origins"> | null;
  budget: Pick<
    Budget,
    "at" | "spent" | "cutoff" | "exhausted" | "consecutiveBlocks" | "lastAudit" | "held"
  > | null;
  /** The fault that a peer reports about itself, as a sentence. */
  complaint: string | null;
  lastHaltAt: string | null;
  backlog: number | null;
  overdueGates: number;
  /** Set while the agent's hook stops it for having reached a daily limit. */
  dailyLimit?: DailyLimitReached | null;
  /** How many of the agent's latest model runs failed in a row. */
  failedRuns: number;
  /** The paths of the agent's databases or folders that cannot be read. */
  unreadable: string[];
}

export type Health = Pick<Agent, "status" | "reason">;

/** The first rule that applies gives the status. Only a fresh report can make an agent nominal. */
export function assessHealth(inputs: HealthInputs, now: number): Health {
  const unreachable = unreachableHealth(inputs);
  if (unreachable) return unreachable;
  const pause = judgePause(inputs, now);
  if (pause?.effect === "stopped") return { status: "paused", reason: pause.reason };
  if (pause?.effect === "ignored") return { status: "degraded", reason: pause.reason };
  const alive = reportsOnTime(inputs, now) ? ON_TIME : AT_WORK;
  const { status, reason } = halted(inputs, now) ??
    stale(inputs, now) ??
    degraded(inputs, now) ??
    silent(inputs, now) ??
    perhapsAsleep(inputs) ?? { status: "nominal", reason: pause ? alive : `${alive} ${ALL_WELL}` };
  return { status, reason: pause ? `${pause.reason} ${reason}` : reason };
}

/** meshd stops before the cutoff, at the first message that it cannot pay for. */
function cannotPayForMessage({ budget }: HealthInputs): boolean {
  return Boolean(budget?.cutoff && (budget.spent ?? 0) + MESHD_MESSAGE_COST > budget.cutoff);
}

/** Whether the agent has halted, with no later sign that it was started again. */
export function isHalted(inputs: HealthInputs): boolean {
  const { budget, lastHaltAt, reportedAt, runtime } = inputs;
  if (budget?.exhausted || (runtime === "meshd" && cannotPayForMessage(inputs))) return true;
  if (lastHaltAt === null) return false;
  const since = (at: string | null | undefined, margin: number): boolean =>
    Date.parse(at ?? "") >= Date.parse(lastHaltAt) + margin;
  if (budget && budget.at === null && budget.lastAudit === null) return false;
  // Budget times are whole seconds, so they may be up to 999 ms early. A halted agent may keep
  // sending heartbeats, but it also writes a new halt each cycle. A heartbeat therefore counts only
  // if it comes long after the last halt.
  return !(
    since(budget?.at, -999) ||
    since(budget?.lastAudit, -999) ||
    since(reportedAt, STALE_AFTER_MS)
  );
}

/** An unreachable agent is stale, since all that is known of it, even a pause, may be outdated. */
function unreachableHealth({ unreachable }: HealthInputs): Health | null {
  if (!unreachable) return null;
  const reason = `Unreachable: ${unreachable} cannot be read. What shows here may be out of date.`;
  return { status: "stale", reason };
}

function halted(inputs: HealthInputs, now: number): Health | null {
  return isHalted(inputs) ? { status: "halted", reason: whyHalted(inputs, now) } : null;
}

function whyHalted(inputs: HealthInputs, now: number): string {
  const { budget, lastHaltAt, runtime } = inputs;
  if (budget?.held) return `${budget.held.by} halted it. It runs again once it is released.`;
  if (budget?.exhausted)
    return `Its budget is spent${usage(budget)}, and it waits for a human to reset it.`;
  if (budget && runtime === "meshd" && cannotPayForMessage(inputs))
    return `Its budget${usage(budget)} cannot pay for a message, which costs ${MESHD_MESSAGE_COST} under meshd.`;
  return `It halted ${ago(lastHaltAt, now)}, and nothing shows that it has resumed.`;
}

/**
 * Whether an old report may mean only that the agent has had nothing to do. agentd reports only in
 * a cycle, and starts none for a single message.
 */
export function mayBeIdle({
  runtime,
  intervalMinutes,
  backlog,
}: Pick<HealthInputs, "runtime" | "intervalMinutes" | "backlog">): boolean {
  if (runtime === "agentd") return true;
  return runtime !== "meshd" && intervalMinutes === null && backlog !== null && backlog <= 1;
}

function stale(inputs: HealthInputs, now: number): Health | null {
  const { autonomous, reportedAt, intervalMinutes, runtime, backlog, complaint } = inputs;
  if (autonomous === false || reportedAt === null || isFresh(inputs, now) || complaint) return null;
  if (runtime === "agentd" && !backlog) return null;
  const due = intervalMinutes === null ? "" : `, and one is due every ${intervalMinutes} min`;
  const reasons = [
    `Its last report was ${ago(reportedAt, now)}${due}.`,
    runtime === "agentd"
      ? "Work waits for it, but agentd has not started a cycle."
      : mayBeIdle(inputs) && "It states no schedule, so it may only be idle.",
    ...unreadable(inputs),
  ];
  return { status: "stale", reason: reasons.filter(Boolean).join(" ") };
}

function degraded(inputs: HealthInputs, now: number): Health | null {
  const { complaint, dailyLimit } = inputs;
  const reasons = [
    ...(complaint ? [complaint] : []),
    ...(dailyLimit ? [overLimit(dailyLimit)] : []),
    ...unreadable(inputs),
    ...(isFresh(inputs, now) ? problems(inputs, now) : []),
  ];
  return reasons.length > 0 ? { status: "degraded", reason: reasons.join(" ") } : null;
}

function overLimit({ spent, limit }: DailyLimitReached): string {
  return `It has spent ${dollarsInWords(spent)} today, and its daily limit is ${dollarsInWords(limit)}, so its hook stops it until tomorrow at the latest.`;
}

function perhapsAsleep({ sleepMode, runtime }: HealthInputs): Health | null {
  const reason =
    "Its sleep_mode is on. That stops meshd and agentd but not the sync script, and its runtime is not known.";
  return sleepMode && runtime === null ? { status: "unknown", reason } : null;
}

function silent(inputs: HealthInputs, now: number): Health | null {
  if (isFresh(inputs, now)) return null;
  const { autonomous, reportedAt, watched, latestRun } = inputs;
  const reasons = [
    autonomous === false && "It is not autonomous, so it has no schedule to miss.",
    inputs.runtime === "agentd" && "It seems to be idle: agentd reports only when it has work.",
    reportedAt !== null && `Its last report was ${ago(reportedAt, now)}.`,
    reportedAt === null && watched && "Its folder has no heartbeat or mesh-state file of its own.",
    reportedAt === null &&
      !watched &&
      "Its folder is not watched, and no heartbeat of it was found.",
    reportedAt === null && latestRun?.lastAt && `It last worked ${ago(latestRun.lastAt, now)}.`,
    ...problems(inputs, now),
  ];
  return { status: "unknown", reason: reasons.filter(Boolean).join(" ") };
}

function problems(inputs: HealthInputs, now: number): string[] {
  const { budget, backlog, overdueGates, failedRuns, reportedAt } = inputs;
  const unseen = inputs.enforcement?.unseenCalls ?? 0;
  const blocks = budget?.consecutiveBlocks ?? 0;
  const gates = overdueGates === 1 ? "A gate is past its" : `${overdueGates} gates are past their`;
  const share = budget?.cutoff ? (budget.spent ?? 0) / budget.cutoff : 0;
  return [
    blocks >= BLOCKED_ACTIONS && `Its last ${blocks} actions were blocked.`,
    failedRuns >= FAILED_RUNS && `Its last ${failedRuns} model runs failed.`,
    unseen > 0 && `${counted(unseen, "tool call")} ran that its hook never saw.`,
    overdueGates > 0 && `${gates} deadline.`,
    budget &&
      (share >= NEARLY_SPENT || (inputs.runtime === null && cannotPayForMessage(inputs))) &&
      `Its budget is nearly spent${usage(budget)}.`,
    backlog !== null && backlog >= LONG_BACKLOG && `${backlog} messages are unprocessed.`,
    reportedAt !== null &&
      Date.parse(reportedAt) > now + CLOCK_SLACK_MS &&
      "Its last report is dated in the future: check its clock, and --timezone.",
  ].filter((reason) => typeof reason === "string");
}

/** How long a report stays fresh. An agent with a slow schedule is given two of its intervals. */
export function freshForMs(intervalMinutes: number | null): number {
  return Math.max(STALE_AFTER_MS, 2 * (intervalMinutes ?? 0) * MINUTE);
}

/** The report or the work that keeps an agent fresh the longest, and when it stops doing so. */
export function lastSignOfLife(
  reportedAt: string | null,
  workedAt: string | null,
  intervalMinutes: number | null,
): { at: string | null; freshUntil: number } {
  const sign = (at: string | null, ms: number): { at: string | null; freshUntil: number } => ({
    at,
    freshUntil: at === null ? -Infinity : Date.parse(at) + ms,
  });
  const report = sign(reportedAt, freshForMs(intervalMinutes));
  const work = sign(workedAt, STALE_AFTER_MS);
  return work.freshUntil > report.freshUntil ? work : report;
}

function isFresh({ reportedAt, latestRun, intervalMinutes }: HealthInputs, now: number): boolean {
  return now <= lastSignOfLife(reportedAt, latestRun?.lastAt ?? null, intervalMinutes).freshUntil;
}

function reportsOnTime({ reportedAt, intervalMinutes }: HealthInputs, now: number): boolean {
  return reportedAt !== null && now - Date.parse(reportedAt) <= freshForMs(intervalMinutes);
}

function unreadable(inputs: HealthInputs): string[] {
  return inputs.unreadable.map((path) => `${path} cannot be read.`);
}

function usage({ spent, cutoff }: Pick<Budget, "spent" | "cutoff">): string {
  return spent === null || cutoff === null ? "" : ` (${spent} of ${cutoff})`;
}

function ago(at: string | null, now: number): string {
  return `${spanInWords(now - Date.parse(at ?? ""))} ago`;
}
