import type { Tone } from "@/components/ui/tone";
import { goesOn } from "@/lib/companions/caii";
import type { Kind, RecordOf, Records } from "@/lib/model/record";
import { headlineOf } from "@/lib/psychometrics/constructs";
import { stateTone } from "./tones";
import {
  budgetInWords,
  counted,
  durationInWords,
  formatNumber,
  inWords,
  valueInWords,
} from "./words";

/** `at` follows the text as a relative time. */
export interface Tag {
  text: string;
  tone?: Tone;
  at?: string;
}

/** What a row shows besides its record's title, agent and time. */
export interface RowFacts {
  detail?: string | null;
  tags: (Tag | null)[];
}

const plain = (text: string | null): Tag | null => (text ? { text } : null);
const state = (text: string | null): Tag | null => (text ? { text, tone: stateTone(text) } : null);
const when = (holds: boolean | null, text: string, tone: Tone): Tag | null =>
  holds ? { text, tone } : null;
const measure = (label: string, value: number | null): Tag | null =>
  value === null ? null : { text: `${label} ${formatNumber(value)}` };
const some = (count: number | null, noun: string, tone?: Tone): Tag | null =>
  count ? { text: counted(count, noun), tone } : null;
const recurring = (times: number | null): Tag | null =>
  times !== null && times > 1 ? { text: `seen ${times} times`, tone: "peach" } : null;
const timed = (text: string, at: string | null): Tag | null => (at ? { text, at } : null);

const PARTS = {
  database: "table",
  files: "file",
  collector: "agent",
  peer: "route",
  reports: "report",
};

const FACTS: { [K in Kind]: (record: Records[K]) => RowFacts } = {
  agents: (agent) => ({
    detail: agent.reason,
    tags: [state(agent.status), when(agent.watched, "watched", "muted"), plain(agent.role)],
  }),
  messages: (message) => ({
    tags: [
      plain(message.type),
      plain(message.session),
      measure("SETL", message.setl),
      some(message.claimCount, "claim", "lilac"),
      some(message.flagCount, "flag", "rose"),
      stateTone(message.urgency) ? state(message.urgency) : null,
      message.signature === "valid" ? { text: "signed", tone: "good" } : null,
      when(message.signature === "unsigned" || message.signature === "invalid", "unsigned", "warn"),
      when(message.processed === false, "unprocessed", "warn"),
    ],
  }),
  claims: (claim) => ({
    tags: [
      claim.verified ? { text: "verified", tone: "good" } : plain("unverified"),
      measure("confidence", claim.confidence),
      plain(claim.session),
    ],
  }),
  flags: (flag) => ({
    tags: [
      flag.resolved ? state("resolved") : { text: "open", tone: "rose" },
      plain(flag.session ?? "unattributed"),
    ],
  }),
  "transport-sessions": (session) => ({
    tags: [
      some(session.messages, "message"),
      some(session.openFlags, "flag", "rose"),
      when(session.unprocessed > 0, `${session.unprocessed} unprocessed`, "warn"),
    ],
  }),
  decisions: (decision) => ({
    detail: decision.text,
    tags: [measure("confidence", decision.confidence)],
  }),
  triggers: (trigger) => ({
    tags: [
      trigger.fireCount === 0 ? plain("never fired") : some(trigger.fireCount, "firing", "lilac"),
      measure("relevance", trigger.relevance),
    ],
  }),
  memories: (memory) => ({
    detail: memory.value,
    tags: [plain(memory.topic), state(memory.status), timed("confirmed", memory.at)],
  }),
  facets: (facet) => ({ detail: facet.description, tags: [plain(facet.type)] }),
  psq: (entry) => ({
    detail: entry.value,
    tags: [plain(entry.modelVersion), plain(entry.calibration)],
  }),
  lessons: (lesson) => ({
    detail: lesson.text,
    tags: [
      plain(lesson.patternType),
      plain(lesson.domain),
      state(lesson.severity),
      recurring(lesson.recurrence),
      state(lesson.promotionStatus),
    ],
  }),
  predictions: (prediction) => ({
    detail: prediction.outcomeDetail,
    tags: [state(prediction.outcome), plain(prediction.domain), plain(prediction.likelihood)],
  }),
  sessions: (session) => ({
    tags: [
      plain(session.number === null ? null : `session ${session.number}`),
      when(session.epistemicFlags !== null, "flagged", "rose"),
    ],
  }),
  carryover: (carried) => ({
    detail: carried.reason,
    tags: [state(carried.status), measure("sessions carried", carried.sessionsCarried)],
  }),
  disclosures: (disclosure) => ({
    detail: disclosure.context,
    tags: [plain(disclosure.category), measure("confidence", disclosure.confidence)],
  }),
  generators: (generator) => ({
    tags: [
      some(generator.outputCount, "output"),
      plain(generator.partner && `against ${generator.partner}`),
      measure("balance", generator.balanceRatio),
    ],
  }),
  budgets: (budget) => ({
    tags: [
      plain(`spent ${budgetInWords(budget)}`),
      when(budget.exhausted, budget.held ? `halted by ${budget.held.by}` : "exhausted", "bad"),
      when(budget.sleepMode, "sleep_mode on", "blue"),
      some(budget.consecutiveBlocks, "consecutive block", "warn"),
      timed("audited", budget.lastAudit),
    ],
  }),
  gates: (gate) => ({
    tags: [
      state(gate.status),
      plain(gate.awaiting && `on ${gate.awaiting}`),
      gate.status === "waiting" && gate.timeoutAt
        ? { text: "deadline", at: gate.timeoutAt, tone: "warn" }
        : null,
      gate.status === "waiting" ? plain(gate.fallback && `then ${gate.fallback}`) : null,
    ],
  }),
  actions: (action) => ({
    tags: [
      state(action.evaluatorResult),
      measure("tier", action.evaluatorTier),
      plain(action.type),
    ],
  }),
  runs: (run) => ({
    detail: run.error,
    tags: [
      run.failed ? { text: run.status ?? "failed", tone: "bad" } : state(run.status),
      plain(run.durationMs === null ? null : durationInWords(run.durationMs)),
      measure("cost", run.cost),
    ],
  }),
  incidents: (incident) => ({
    tags: [state(incident.severity), plain(incident.type), recurring(incident.recurrence)],
  }),
  observations: (observation) => ({
    detail: observation.detail,
    tags: [state(observation.status), plain(`${observation.log} log`)],
  }),
  approvals: (approval) => ({
    detail: approval.outcome?.summary,
    tags: [
      state(approval.status),
      approval.status === "pending" && approval.severity === "critical" ? state("critical") : null,
      plain(approval.type),
      approval.count > 1 ? { text: `asked ${approval.count} times`, tone: "peach" } : null,
      approval.status === "pending" && approval.deadline
        ? { text: "deadline", at: approval.deadline, tone: "warn" }
        : null,
      timed("back", approval.deferredUntil),
    ],
  }),
  rounds: (round) => ({
    detail: round.outcome?.summary ?? round.reason,
    tags: [
      state(round.status),
      plain(round.consensusTier),
      plain(`round ${round.number}`),
      plain(round.session),
    ],
  }),
  proposals: (proposal) => {
    const failed = proposal.checks.filter(({ result }) => result === "fail");
    return {
      detail: failed.map(({ reason }) => reason).join(" ") || null,
      tags: [
        ...failed.map(({ invariant }) => when(true, `breaks ${invariant}`, "bad")),
        when(failed.length === 0 && proposal.events.length > 0, "breaks no rule", "good"),
        plain(proposal.source),
        some(proposal.events.length, "event"),
      ],
    };
  },
  psychometrics: ({ readings, concern, reason, contradictions }) => ({
    detail: reason,
    tags: [
      when(concern !== null, concern ?? "", "warn"),
      plain(headlineOf("emotional_state", readings.emotional_state) ?? "no data on affect"),
      plain(headlineOf("workload", readings.workload)),
      some(contradictions.length, "contradiction", "rose"),
    ],
  }),
  sensors: ({ values }) => ({
    tags: Object.entries(values).map(([name, value]) =>
      plain(`${inWords(name)} ${valueInWords(value)}`),
    ),
  }),
  episodes: ({ marks, outcome, events, source }) => ({
    detail: marks.flatMap(({ reason }) => reason ?? []).join(" ") || null,
    tags: [
      ...marks.map(({ pattern, reason }) => when(reason !== null, inWords(pattern), "warn")),
      state(outcome),
      some(events.length, "event"),
      plain(source),
    ],
  }),
  tasks: ({ steps, outcome, impasse }) => ({
    detail: steps.map(({ stage }) => stage).join(" → "),
    tags: [
      outcome
        ? { text: inWords(outcome), tone: goesOn(outcome) ? "good" : "warn" }
        : plain("no outcome stated"),
      when(impasse !== null, `impasse: ${impasse ?? ""}`, "rose"),
      some(steps.flatMap(({ missing }) => missing).length, "missing section", "warn"),
    ],
  }),
  learnings: ({ text, stage, type }) => ({ detail: text, tags: [plain(stage), plain(type)] }),
  "psq-scores": (score) => ({
    tags: [
      score.usable === false
        ? { text: "composite not usable", tone: "warn" }
        : measure("composite", score.composite),
      some(score.dimensions.length, "dimension"),
      some(score.limitations.length, "limitation", "rose"),
    ],
  }),
  pauses: (pause) => ({
    detail: pause.reason,
    tags: [plain(pause.by ? `by ${pause.by}` : "by hand"), timed("lifts", pause.until)],
  }),
  deliveries: (delivery) => ({ detail: delivery.note, tags: [state(delivery.state)] }),
  audit: (entry) => ({
    tags: [plain(`entry ${entry.seq ?? ""}`), plain(`by ${entry.actor}`), plain(entry.action)],
  }),
  sources: (source) => ({
    tags: [
      state(source.state),
      plain(counted(source.parts, PARTS[source.type])),
      measure("schema", source.schemaVersion),
    ],
  }),
  problems: (problem) => ({
    detail: problem.message,
    tags: [
      { text: problem.scope === "source" ? "whole source unreadable" : "unreadable", tone: "bad" },
      timed("showing data read", problem.lastGoodAt) ?? plain("no earlier data"),
    ],
  }),
  skipped: (skipped) => ({ detail: skipped.reason, tags: [] }),
};

export function factsOf<K extends Kind>(kind: K, record: RecordOf<K>): RowFacts {
  return FACTS[kind](record);
}
