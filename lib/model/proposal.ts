import { z } from "zod";
import { Base, number, text } from "./base";

export const EventType = z.enum([
  "PROPOSE",
  "COUNTER",
  "ACCEPT",
  "REJECT",
  "VERIFY",
  "COMMIT",
  "ESCALATE",
  "HUMAN_APPROVED",
  "CLARIFY",
]);

export const TraceEvent = z.object({
  type: EventType,
  actor: z.string(),
  at: z.string(),
  /** Milliseconds since 1970, with the fraction that `at` drops. */
  instant: z.number(),
  riskTier: number,
  /** The message that it was mapped from. */
  messageId: text,
});
export type TraceEvent = z.infer<typeof TraceEvent>;

export const Check = z.object({
  invariant: z.string(),
  result: z.enum(["pass", "fail", "n/a"]),
  reason: z.string(),
  /** The place among the proposal's events of the one that breaks the rule. */
  offending: number,
});
export type Check = z.infer<typeof Check>;

/** The events of one proposal, in order, checked against the invariants. `at` is the last of them. */
export const Proposal = Base.extend({
  kind: z.literal("proposals"),
  key: z.string(),
  subject: text,
  /** `mesh`, or the name of a trace file. */
  source: z.string(),
  events: z.array(TraceEvent),
  checks: z.array(Check),
});
export type Proposal = z.infer<typeof Proposal>;
