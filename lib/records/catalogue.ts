import type { Base } from "@/lib/model/base";
import type { Kind, MeshRecord, RecordOf, Records } from "@/lib/model/record";
import { SNAPSHOT } from "@/lib/psychometrics/trail";
import { revealInvisible } from "@/lib/text/invisible";
import { type Column, fields } from "./column";
import { urgencyOf } from "./urgency";

/** How one kind of record is named, listed and hidden. */
export interface Entry<R> {
  noun: readonly [one: string, many: string];
  title: (record: R) => string;
  columns: Record<string, Column<R>>;
  /** The default order: a column's name, after a `-` to descend. */
  sort: string;
  /** Fields that anonymous readers never get, whatever the tier, each with its stand-in. */
  guarded?: Partial<R>;
}

const catalogue: { [K in Kind]: Entry<Records[K]> } = {
  agents: {
    noun: ["agent", "agents"],
    title: (agent) => agent.id,
    columns: {
      ...fields({ text: ["status", "role"], number: ["backlog"], boolean: ["watched", "paused"] }),
      scheduled: { type: "boolean", tellsOf: "schedule", of: (agent) => agent.schedule !== null },
    },
    sort: "id",
    guarded: {
      reason: "Sign in to see why.",
      role: null,
      description: null,
      host: null,
      runtime: null,
      asleep: null,
      haltedBy: null,
      budget: null,
      backlog: null,
      schedule: null,
      card: null,
    },
  },
  messages: {
    noun: ["message", "messages"],
    title: (message) => message.subject ?? message.excerpt ?? message.filename,
    columns: {
      ...fields({
        text: [
          "session",
          "thread",
          "parentThread",
          "from",
          "type",
          "urgency",
          "taskState",
          "asks",
          "signature",
          "processedAt",
        ],
        number: ["setl"],
        boolean: ["processed"],
        list: ["to", "filenames", "inResponseTo", "unprocessedBy"],
      }),
      agent: { type: "list", of: (message) => [message.from, ...message.to] },
      consensus: {
        type: "boolean",
        tellsOf: "consensus",
        of: (message) => message.consensus !== null,
      },
      turn: { type: "number", of: ({ turn }) => (typeof turn === "number" ? turn : null) },
    },
    sort: "-at",
    guarded: {
      subject: null,
      excerpt: null,
      actionGate: null,
      asks: null,
      severity: null,
      category: null,
      consensus: null,
      hiddenText: [],
    },
  },
  claims: {
    noun: ["claim", "claims"],
    title: (claim) => claim.text ?? `Claim ${claim.key}, recorded without its text`,
    columns: fields({
      text: ["session", "messageId", "verifiedAt"],
      number: ["confidence"],
      boolean: ["verified"],
    }),
    sort: "-at",
    guarded: { note: null },
  },
  flags: {
    noun: ["flag", "flags"],
    title: (flag) => flag.text,
    columns: fields({ text: ["session", "messageId", "resolvedAt"], boolean: ["resolved"] }),
    sort: "-at",
    guarded: { note: null },
  },
  "transport-sessions": {
    noun: ["session", "sessions"],
    title: (session) => session.name,
    columns: {
      ...fields({ text: ["name", "status"], number: ["messages", "unprocessed", "openFlags"] }),
      agent: { type: "list", of: (session) => session.participants },
    },
    sort: "-at",
    guarded: { purpose: null },
  },
  decisions: {
    noun: ["decision", "decisions"],
    title: (decision) => decision.key,
    columns: fields({ text: ["key", "derivesFrom"], number: ["confidence"] }),
    sort: "-at",
  },
  triggers: {
    noun: ["trigger", "triggers"],
    title: ({ key, description }) => (description ? `${key}: ${description}` : key),
    columns: fields({ text: ["key"], number: ["fireCount", "relevance"] }),
    sort: "-fireCount",
  },
  memories: {
    noun: ["memory", "memories"],
    title: (memory) => memory.key,
    columns: fields({ text: ["topic", "key", "status"] }),
    sort: "at",
  },
  facets: {
    noun: ["facet", "facets"],
    title: (facet) => facet.value ?? facet.key,
    columns: fields({ text: ["key", "type", "value"] }),
    sort: "key",
  },
  psq: {
    noun: ["PSQ entry", "PSQ entries"],
    title: (entry) => entry.key,
    columns: fields({ text: ["key", "marker"] }),
    sort: "key",
  },
  lessons: {
    noun: ["lesson", "lessons"],
    title: (lesson) => lesson.title,
    columns: fields({
      text: ["patternType", "domain", "severity", "promotionStatus", "trigger"],
      number: ["recurrence"],
    }),
    sort: "-at",
  },
  predictions: {
    noun: ["prediction", "predictions"],
    title: (prediction) => prediction.text,
    columns: fields({ text: ["domain", "outcome", "likelihood"], number: ["sessionNumber"] }),
    sort: "-at",
  },
  sessions: {
    noun: ["log entry", "log entries"],
    title: (session) => session.summary ?? `Session ${session.number ?? "without a number"}`,
    columns: {
      ...fields({ number: ["number"] }),
      flagged: { type: "boolean", of: (session) => session.epistemicFlags !== null },
    },
    sort: "-at",
  },
  carryover: {
    noun: ["carried item", "carried items"],
    title: (carried) => carried.item,
    columns: fields({ text: ["status"], number: ["sessionsCarried", "sessionNumber"] }),
    sort: "-sessionsCarried",
  },
  disclosures: {
    noun: ["disclosure", "disclosures"],
    title: (disclosure) => disclosure.text,
    columns: fields({ text: ["category"], number: ["confidence"] }),
    sort: "-at",
  },
  generators: {
    noun: ["generator reading", "generator readings"],
    title: (generator) => generator.name ?? generator.key,
    columns: fields({ text: ["key"], number: ["balanceRatio", "outputCount"] }),
    sort: "-at",
  },
  budgets: {
    noun: ["budget", "budgets"],
    title: (budget) => `Budget of ${budget.agent ?? "an unnamed agent"}`,
    columns: fields({ number: ["spent"], boolean: ["exhausted"] }),
    sort: "agent",
  },
  gates: {
    noun: ["gate", "gates"],
    title: (gate) => gate.key,
    columns: fields({ text: ["status", "awaiting", "session", "filename", "timeoutAt"] }),
    sort: "-at",
  },
  actions: {
    noun: ["action", "actions"],
    title: (action) => action.description ?? action.type ?? "Action",
    columns: fields({
      text: ["type", "evaluatorResult", "resolutionLevel"],
      number: ["evaluatorTier"],
    }),
    sort: "-at",
  },
  runs: {
    noun: ["model run", "model runs"],
    title: (run) => run.prompt ?? run.event ?? "Model run",
    columns: fields({ text: ["status"], number: ["cost", "durationMs"], boolean: ["failed"] }),
    sort: "-at",
  },
  incidents: {
    noun: ["incident", "incidents"],
    title: (incident) => incident.description ?? incident.type ?? "Incident",
    columns: fields({ text: ["type", "severity"], number: ["recurrence"] }),
    sort: "-at",
  },
  observations: {
    noun: ["observation", "observations"],
    title: (observation) => observation.type ?? "Observation",
    columns: {
      ...fields({ text: ["log", "type", "status"] }),
      snapshotOf: { type: "text", of: ({ type, agent }) => (type === SNAPSHOT ? agent : null) },
    },
    sort: "-at",
  },
  approvals: {
    noun: ["request", "requests"],
    title: (approval) => approval.subject,
    columns: {
      ...fields({
        text: [
          "status",
          "type",
          "severity",
          "session",
          "deadline",
          "messageId",
          "gateId",
          "roundId",
        ],
      }),
      urgency: { type: "text", of: urgencyOf },
    },
    sort: "urgency",
  },
  rounds: {
    noun: ["consensus round", "consensus rounds"],
    title: (round) => round.subject,
    columns: fields({ text: ["status", "session", "consensusTier"] }),
    sort: "-at",
  },
  proposals: {
    noun: ["proposal", "proposals"],
    title: (proposal) => proposal.subject ?? `Proposal ${proposal.key}`,
    columns: {
      ...fields({ text: ["source", "key"] }),
      failures: {
        type: "number",
        of: ({ checks }) => checks.filter(({ result }) => result === "fail").length,
      },
      results: {
        type: "list",
        of: ({ checks }) => checks.map(({ invariant, result }) => `${invariant} ${result}`),
      },
    },
    sort: "-failures",
  },
  psychometrics: {
    noun: ["psychometric profile", "psychometric profiles"],
    title: ({ id }) => `Psychometrics of ${id}`,
    columns: fields({ text: ["concern"] }),
    sort: "id",
  },
  sensors: {
    noun: ["sensor", "sensors"],
    title: (sensor) => sensor.name,
    columns: fields({ text: ["name"] }),
    sort: "-at",
  },
  episodes: {
    noun: ["episode", "episodes"],
    title: ({ task, approach }) => (approach ? `${task}: ${approach}` : task),
    columns: {
      ...fields({ text: ["source", "task", "session", "outcome"] }),
      patterns: {
        type: "list",
        of: ({ marks }) => marks.flatMap(({ pattern, reason }) => (reason ? pattern : [])),
      },
    },
    sort: "-at",
  },
  tasks: {
    noun: ["task", "tasks"],
    title: (task) => task.key,
    columns: {
      ...fields({ text: ["key", "outcome", "impasse"] }),
      incomplete: {
        type: "boolean",
        of: ({ steps }) => steps.some(({ missing }) => missing.length > 0),
      },
    },
    sort: "-at",
  },
  learnings: {
    noun: ["learning", "learnings"],
    title: (learning) => learning.title,
    columns: fields({ text: ["stage", "type"] }),
    sort: "-at",
  },
  "psq-scores": {
    noun: ["PSQ score", "PSQ scores"],
    title: (score) => score.label,
    columns: fields({ text: ["session", "filename"], number: ["composite"], boolean: ["usable"] }),
    sort: "-at",
  },
  pauses: {
    noun: ["pause", "pauses"],
    title: (pause) => `${pause.agent ?? "The mesh"} is paused`,
    columns: {},
    sort: "-at",
  },
  deliveries: {
    noun: ["delivery", "deliveries"],
    title: (delivery) => delivery.subject,
    columns: fields({ text: ["state", "key"] }),
    sort: "-at",
  },
  audit: {
    noun: ["audit entry", "audit entries"],
    title: (entry) => entry.summary,
    columns: fields({ text: ["actor", "action"], number: ["seq"] }),
    sort: "-seq",
  },
  sources: {
    noun: ["source", "sources"],
    title: (source) => source.path,
    columns: fields({ text: ["path", "type", "state"] }),
    sort: "path",
  },
  problems: {
    noun: ["problem", "problems"],
    title: (problem) => problem.path,
    columns: fields({ text: ["path", "scope"] }),
    sort: "-at",
  },
  skipped: {
    noun: ["skipped part", "skipped parts"],
    title: ({ path, table }) => (table ? `${path}: ${table}` : path),
    columns: fields({ text: ["path", "reason"] }),
    sort: "path",
  },
};

/** The columns of every kind, and so of lists that mix kinds. */
export const commonColumns: Record<string, Column<Base>> = {
  ...fields<Base>({ text: ["id", "agent", "at"], list: ["facets"] }),
  caveated: { type: "boolean", tellsOf: "caveats", of: (record) => record.caveats.length > 0 },
};

export function isKind(name: string): name is Kind {
  return Object.hasOwn(catalogue, name);
}

export const KINDS: readonly Kind[] = Object.keys(catalogue).filter(isKind);

export function entryOf<K extends Kind>(kind: K): Entry<RecordOf<K>> {
  return catalogue[kind];
}

const columnsByKind = new Map(
  KINDS.map((kind) => [
    kind,
    new Map(Object.entries({ ...commonColumns, ...entryOf(kind).columns })),
  ]),
);

export function columnsOf(kind: Kind): ReadonlyMap<string, Column<MeshRecord>> {
  return columnsByKind.get(kind) ?? new Map();
}

/** Invisible characters are written out, since a title goes into pages, alerts and verdicts. */
export function titleOf(record: MeshRecord): string {
  return revealInvisible(entryOf(record.kind).title(record));
}

/** Every field that anonymous readers never get, with its stand-in. */
export function guardedFieldsOf(kind: Kind): Record<string, unknown> {
  return { origins: [], facets: [], caveats: [], ...entryOf(kind).guarded };
}
