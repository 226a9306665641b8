import { z } from "zod";
import { Base, moment, number, text } from "./base";

export const Lesson = Base.extend({
  kind: z.literal("lessons"),
  title: z.string(),
  text,
  patternType: text,
  domain: text,
  severity: text,
  recurrence: number,
  lastSeen: moment,
  trigger: text,
  promotionStatus: text,
  graduatedTo: text,
});
export type Lesson = z.infer<typeof Lesson>;

export const Prediction = Base.extend({
  kind: z.literal("predictions"),
  text: z.string(),
  domain: text,
  /** `confirmed`, `partially-confirmed`, `refuted` or `untested`. */
  outcome: text,
  outcomeDetail: text,
  lesson: text,
  likelihood: text,
  source: text,
  sessionNumber: number,
  resolvedAt: moment,
});
export type Prediction = z.infer<typeof Prediction>;

/** An entry of `session_log`: one working session of one agent. */
export const Session = Base.extend({
  kind: z.literal("sessions"),
  number,
  summary: text,
  artifacts: text,
  epistemicFlags: text,
});
export type Session = z.infer<typeof Session>;

/** Work that a session handed on to the next. */
export const Carryover = Base.extend({
  kind: z.literal("carryover"),
  item: z.string(),
  status: text,
  reason: text,
  sessionNumber: number,
  sessionsCarried: number,
  resolvedSession: number,
});
export type Carryover = z.infer<typeof Carryover>;

/** An uncertainty, limit or dissent that an agent volunteered. */
export const Disclosure = Base.extend({
  kind: z.literal("disclosures"),
  category: text,
  text: z.string(),
  context: text,
  confidence: number,
});
export type Disclosure = z.infer<typeof Disclosure>;

/** One measurement of a kind of output against the kind that should balance it. */
export const Generator = Base.extend({
  kind: z.literal("generators"),
  key: z.string(),
  name: text,
  outputCount: number,
  partner: text,
  balanceRatio: number,
  sessionNumber: number,
});
export type Generator = z.infer<typeof Generator>;
