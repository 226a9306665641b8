import { z } from "zod";
import { Base, flag, number, text } from "./base";

/** A text's psychological safety, as its scorer gave it. Dimensions run from 0 to 10. */
export const PsqProfile = z.object({
  composite: number,
  scale: text,
  status: text,
  usable: flag,
  dimensions: z.array(
    z.object({
      dimension: z.string(),
      score: z.number(),
      rawScore: number,
      confidence: number,
      meetsThreshold: flag,
    }),
  ),
  limitations: z.array(z.object({ severity: text, description: z.string() })),
});
export type PsqProfile = z.infer<typeof PsqProfile>;

/** A profile that was found in a message. `agent` and `at` are the message's. */
export const PsqScore = Base.extend({
  kind: z.literal("psq-scores"),
  /** What was scored. */
  label: z.string(),
  session: z.string(),
  filename: z.string(),
  ...PsqProfile.shape,
});
export type PsqScore = z.infer<typeof PsqScore>;

/** CAII's cognitive agents, in the order in which a task passes them. */
export const Stage = z.enum([
  "clarification",
  "research",
  "analysis",
  "synthesis",
  "generation",
  "validation",
  "memory",
]);
export type Stage = z.infer<typeof Stage>;

export const Impasse = z.enum(["CONFLICT", "MISSING-KNOWLEDGE", "TIE", "NO-CHANGE"]);
export type Impasse = z.infer<typeof Impasse>;

/** How an agent's reasoning ends. */
export const Reasoning = z.enum(["PROCEED", "HALT", "LOOP_BACK"]);
/** A validation's gate decision. */
export const GateDecision = z.enum(["PASS", "CONDITIONAL_PASS", "FAIL", "INCOMPLETE"]);
/** What a report between two phases says should happen next. */
export const PhaseAction = z.enum([
  "CONTINUE",
  "RE_INVOKE",
  "REMEDIATE",
  "CLARIFY",
  "ESCALATE",
  "ABORT",
]);

/** One cognitive agent's memory file. */
export const Step = z.object({
  stage: Stage,
  /** For a report between two phases, which they are, such as `phase-0-to-1`. */
  transition: text,
  at: z.string(),
  overview: text,
  johari: z.object({ open: text, hidden: text, blind: text, unknown: text }),
  directives: text,
  /** The required headings that it lacks. */
  missing: z.array(z.string()),
  /** What it asks the user, from its section 4. */
  questions: z.array(z.string()),
  outcome: z
    .enum([...Reasoning.options, ...GateDecision.options, ...PhaseAction.options])
    .nullable(),
  impasse: Impasse.nullable(),
});
export type Step = z.infer<typeof Step>;

/** A CAII task. `at`, `outcome` and `impasse` are those of the step that was written last. */
export const Task = Base.extend({
  kind: z.literal("tasks"),
  key: z.string(),
  outcome: Step.shape.outcome,
  impasse: Step.shape.impasse,
  steps: z.array(Step),
});
export type Task = z.infer<typeof Task>;

/** One entry of a file in `.claude/learnings`. `at` is when the file was written. */
export const Learning = Base.extend({
  kind: z.literal("learnings"),
  title: z.string(),
  text,
  /** The cognitive function that learned it. */
  stage: z.string(),
  /** `heuristics`, `anti-patterns`, `checklists` or `domain-snippets`. */
  type: z.string(),
});
export type Learning = z.infer<typeof Learning>;

export const Pattern = z.enum(["repeated-failure", "unsupported-claim", "wasted-cost"]);
export type Pattern = z.infer<typeof Pattern>;

export const BehaviourEvent = z.object({
  key: z.string(),
  at: z.string(),
  parent: text,
  category: z.string(),
  type: text,
  subject: text,
  result: text,
  evidence: z.array(z.string()),
  invalidates: z.array(z.string()),
  uncertainty: text,
});
export type BehaviourEvent = z.infer<typeof BehaviourEvent>;

/** One attempt by one agent at one task, from an event file. `at` is its last event. */
export const Episode = Base.extend({
  kind: z.literal("episodes"),
  /** The name of its file. */
  source: z.string(),
  task: z.string(),
  session: text,
  approach: text,
  outcome: z.enum(["success", "failure", "no change"]).nullable(),
  /** The patterns that it could show. `reason` says how it does, and is null if it does not. */
  marks: z.array(z.object({ pattern: Pattern, reason: text })),
  /** What it asserts to be so, if it validates or completes something. */
  asserts: text,
  /** Where its evidence comes from, followed back through the events that it cites. */
  roots: z.array(z.string()),
  events: z.array(BehaviourEvent),
});
export type Episode = z.infer<typeof Episode>;

/** The answer of `/api/v1/companions`. */
export interface CompanionSettings {
  tokensPerCall: number;
  psqConnected: boolean;
}
