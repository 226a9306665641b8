import { z } from "zod";
import { Base, flag, HiddenText, moment, number, text } from "./base";

export const Verdict = z.enum(["approve", "deny", "defer", "reply"]);
export type Verdict = z.infer<typeof Verdict>;

export const Severity = z.enum(["critical", "warning", "info"]);
export type Severity = z.infer<typeof Severity>;

/** The ways in which a message can ask for a human. */
export const Asking = z.enum([
  "escalation",
  "halt",
  "proposal",
  "request",
  "input",
  "acknowledgement",
  "review",
]);
export type Asking = z.infer<typeof Asking>;

export const Vote = z.enum(["agree", "disagree", "abstain", "escalate"]);
export type Vote = z.infer<typeof Vote>;

/** How far a verdict has got. */
export const Progress = z.object({
  recordedAt: z.string(),
  /** Null until every agent that it is meant for has it. */
  deliveredAt: text,
  /** Where it is written, and for whom. */
  destinations: z.array(z.object({ agent: z.string(), place: z.string() })),
  /** The agents that it is meant for, but whose folders are not watched. */
  unreached: z.array(z.string()),
  /** Why delivery is failing, or why it was given up. */
  error: text,
  givenUp: z.boolean(),
  /** `unproven`: its row is marked processed with no time, which a rebuild does to every such row. */
  processed: z.enum(["yes", "no", "unproven", "no row"]),
  /** Null when no gate waited on it. */
  gateReleased: flag,
});
export type Progress = z.infer<typeof Progress>;

/** What closed a request: a verdict given here, or something that happened elsewhere. */
export const Outcome = z.object({
  summary: z.string(),
  at: moment,
  /** The name of the key that gave the verdict. */
  by: text,
  verdict: Verdict.nullable(),
  reason: text,
  /** The message from `human` that carries the answer. */
  messageId: text,
  progress: Progress.nullable(),
});
export type Outcome = z.infer<typeof Outcome>;

/** Something that waits for a human. Its repeats are counted, and `at` is the first of them. */
export const Approval = Base.extend({
  kind: z.literal("approvals"),
  /** The content id of what is asked. A verdict must name it. */
  cid: z.string(),
  status: z.enum(["pending", "approved", "denied", "deferred", "answered", "expired"]),
  subject: z.string(),
  type: z.enum([...Asking.options, "gate", "consensus"]),
  severity: Severity,
  category: text,
  session: z.string(),
  thread: z.string(),
  /** The names of the request's copies, its own first. */
  filenames: z.array(z.string()),
  messageId: text,
  gateId: text,
  roundId: text,
  /** A digest of its subject and body, which its copies share. */
  wording: z.string(),
  /** The ids of the messages that repeat it. Halts are only counted. */
  repeats: z.array(z.string()),
  count: z.number(),
  lastAt: moment,
  deadline: moment,
  /** What the agent will do at the deadline. */
  onTimeout: text,
  deferredUntil: moment,
  /** How its message, or a repeat of it, hides text from a person. */
  hiddenText: z.array(HiddenText),
  outcome: Outcome.nullable(),
});
export type Approval = z.infer<typeof Approval>;

/** One round of a consensus. `agent` opened it. */
export const Round = Base.extend({
  kind: z.literal("rounds"),
  /** Covers the proposal and every vote. An override must name it. */
  cid: z.string(),
  subject: z.string(),
  session: z.string(),
  thread: z.string(),
  filenames: z.array(z.string()),
  messageId: z.string(),
  number: z.number(),
  /** C1 compares state hashes, C2 is a reasoned vote, and C3 is the human's binding decision. */
  consensusTier: z.string(),
  status: z.enum(["open", "carried", "rejected", "failed", "escalated", "overridden"]),
  reason: z.string(),
  votes: z.array(
    z.object({
      agent: z.string(),
      vote: Vote.nullable(),
      asWritten: z.string(),
      messageId: z.string(),
    }),
  ),
  /** Those who may vote and have not. */
  awaiting: z.array(z.string()),
  outcome: Outcome.nullable(),
});
export type Round = z.infer<typeof Round>;

/** A pause file. A null `agent` is the whole mesh. */
export const Pause = Base.extend({
  kind: z.literal("pauses"),
  /** Null when the file was made by hand. */
  by: text,
  reason: text,
  until: moment,
  /** The name of the machine that has the file, where that is known. */
  machine: z.string().optional(),
});
export type Pause = z.infer<typeof Pause>;

/** One thing that a command has to do outside the journal. */
export const DeliveryRecord = Base.extend({
  kind: z.literal("deliveries"),
  key: z.string(),
  subject: z.string(),
  target: z.string(),
  state: z.enum(["waiting", "failing", "done", "dropped"]),
  note: text,
  /** It was given up, and an operator can send it again. */
  resendable: z.boolean(),
});
export type DeliveryRecord = z.infer<typeof DeliveryRecord>;

export const AuditEntry = Base.extend({
  kind: z.literal("audit"),
  seq: number,
  actor: z.string(),
  action: text,
  summary: z.string(),
  /** The event's JSON, exactly as it was hashed. */
  event: z.string(),
  previous: z.string(),
  hash: z.string(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;
