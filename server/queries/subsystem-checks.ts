import type { Diagnosis, Subsystem } from "@/lib/diagnostics/model";
import { type DiagnosticCheck, resultsOf } from "@/lib/diagnostics/results";
import { titleOf } from "@/lib/model/catalogue";
import { type Agent, type AgentStatus, isKnownFirstHand } from "@/lib/model/kinds/agents";
import type { Kind } from "@/lib/model/record";
import { cutTo } from "@/lib/text/cut";
import { DAY, isoTime } from "@/lib/time/moment";
import { minuteBucketAt } from "@/server/index/minute-bucket";
import { tablesOf } from "@/server/index/schema";
import { firstOrLast, select } from "@/server/index/select";
import { notRetired } from "./names";
import type { Reader } from "./reader";

const LIVENESS: Record<AgentStatus, Pick<Diagnosis, "result" | "remedy">> = {
  nominal: { result: "pass", remedy: null },
  degraded: { result: "warn", remedy: "Open the agent's page, and deal with the reason given." },
  paused: { result: "warn", remedy: "Resume it when the reason for the pause has passed." },
  halted: { result: "fail", remedy: "Review its actions, then reset its budget." },
  stale: {
    result: "fail",
    remedy:
      "Check that its schedule runs on its host, and that this copy of its folder is current.",
  },
  unknown: {
    result: "no data",
    remedy: "Have it send a heartbeat, or watch the folder in which it writes one.",
  },
};

const HELD = {
  result: "warn",
  remedy: "Release it when the reason for the halt has passed.",
} as const;

const RETIRED = {
  detail: "An operator has retired it, so it is not expected to run.",
  result: "no data",
  remedy: "If it should run, restore it on its page.",
} as const;

function livenessResultOf({ status, retired, haltedBy }: Agent): (typeof LIVENESS)[AgentStatus] {
  if (retired) return RETIRED;
  return status === "halted" && haltedBy ? HELD : LIVENESS[status];
}

export function livenessOf(agents: Agent[]): Diagnosis[] {
  return agents.filter(isKnownFirstHand).map((agent) => ({
    area: "liveness",
    check: "Liveness",
    agent: agent.id,
    detail: `It is ${agent.status}. ${agent.reason}`,
    ...livenessResultOf(agent),
    record: { kind: agent.kind, id: agent.id },
  }));
}

interface Probe extends DiagnosticCheck {
  check: string;
  kind: Kind;
  /** An SQL condition that can use an index. `:now` is a time, and `:dayAgo` is a row number. */
  where: string;
  /** The check reports "no data" unless records of this kind exist. The default is `kind`. */
  given?: Kind;
  /** Narrows those records by an SQL condition, and says what to do if there are none. */
  lacking?: { where?: string; why: string; remedy: string };
}

/** Each check stops counting here, so that its time does not grow with the mesh. */
const MOST = 10_000;
const MOST_EXAMPLES = 3;
const LONGEST_EXAMPLE = 100;

const PROBES: Record<Subsystem, Probe[]> = {
  sources: [
    {
      check: "Readable sources",
      kind: "problems",
      given: "sources",
      where: "scope = 'source'",
      severity: "fail",
      found: "sources that cannot be read or reached",
      remedy: "Mend the cause that Settings › Sources gives.",
    },
    {
      check: "Readable files",
      kind: "problems",
      given: "sources",
      where: "scope = 'part'",
      severity: "fail",
      found: "broken files or tables",
      remedy:
        "Mend the file, or have its sender write it again. Settings › Sources gives the cause.",
    },
  ],
  transport: [
    {
      check: "Backlog",
      kind: "messages",
      where: `processed = 0 AND _n < :dayAgo
        AND EXISTS (SELECT 1 FROM json_each(coalesce(unprocessedBy, '[null]')) WHERE ${notRetired("value")})`,
      lacking: {
        where: "processed IN (0, 1)",
        why: "No message on record says whether it was processed.",
        remedy: "If an agent keeps a database, put it in its folder.",
      },
      severity: "warn",
      found: "unprocessed messages that are over a day old or have no date",
      remedy: "Wake the recipient, and check that its sync runs.",
    },
    {
      check: "Understood messages",
      kind: "messages",
      where: "caveated = 1",
      severity: "warn",
      found: "messages with a value that was not understood, is cut or is masked",
      remedy: "See Settings › Caveats, and correct the tool that writes them.",
    },
  ],
  autonomy: [
    {
      check: "Budgets",
      kind: "budgets",
      where: `exhausted = 1 AND held IS NULL AND ${notRetired("agent")}`,
      severity: "fail",
      found: "exhausted budgets",
      remedy: "Review the agent's actions, then reset its budget.",
    },
    {
      check: "Gates",
      kind: "gates",
      where: `status = 'waiting' AND +timeoutAt < :now AND ${notRetired("agent")}`,
      severity: "fail",
      found: "gates waiting past their deadline",
      remedy: "Answer the gate, or wake its agent so that its fallback runs.",
    },
    {
      check: "Model runs",
      kind: "runs",
      where: "failed = 1 AND _n >= :dayAgo",
      severity: "warn",
      found: "failed runs in the last day",
      remedy: "Read their errors in Operations › Runs.",
    },
  ],
  knowledge: [
    {
      check: "Epistemic debt",
      kind: "flags",
      where: "resolved = 0",
      severity: "warn",
      found: "open flags",
      remedy: "Resolve the oldest in Meta › Epistemic debt.",
    },
    {
      check: "Claims",
      kind: "claims",
      where: "closed = 0",
      severity: "warn",
      found: "open claims",
      remedy: "Verify or refute those that decisions rest on, in Meta › Epistemic debt.",
    },
  ],
  oversight: [
    {
      check: "Requests",
      kind: "approvals",
      given: "messages",
      where: "status = 'pending'",
      severity: "warn",
      found: "requests waiting for a human",
      remedy: "Decide them in Operations › Inbox.",
    },
    {
      check: "Deliveries",
      kind: "deliveries",
      where: "state = 'failing'",
      lacking: {
        why: "No delivery of a command is known.",
        remedy: "Only the server checks deliveries, once an operator has given a command.",
      },
      severity: "fail",
      found: "commands that cannot be delivered",
      remedy: "Mend the cause that the delivery names, or abandon it.",
    },
    {
      check: "Invariants",
      kind: "proposals",
      where: "failures > 0",
      severity: "warn",
      found: "proposals that break an invariant",
      remedy: "Open their timelines in Operations › Invariants.",
    },
  ],
};

export function subsystemChecks(reader: Reader, subsystem: Subsystem, now: number): Diagnosis[] {
  const { none, noData } = resultsOf(subsystem, null);
  const times = {
    now: isoTime(now),
    dayAgo: minuteBucketAt(isoTime(now - DAY)),
  };
  return PROBES[subsystem].map(({ check, kind, where, given = kind, lacking, ...about }) => {
    if (select(reader, given, `WHERE ${lacking?.where ?? "1"} LIMIT 1`).length === 0) {
      return noData(
        check,
        lacking?.why ?? `There are no ${given} on record.`,
        lacking?.remedy ?? "If there should be, check that every agent's whole folder is watched.",
      );
    }
    const newest = firstOrLast(reader, kind, "last", MOST_EXAMPLES, where, times);
    const counting = `SELECT count(*) FROM (SELECT 1 FROM ${tablesOf(kind).records} WHERE ${where} LIMIT ${MOST})`;
    const total = reader.value<number>(counting, times) ?? 0;
    const found = total === MOST ? `${about.found}, counted no further` : about.found;
    const record = newest[0] && { kind, id: newest[0].id };
    const examples = newest.map((each) => cutTo(titleOf(each), LONGEST_EXAMPLE));
    return { ...none(check, examples, { ...about, found }, total), record };
  });
}
