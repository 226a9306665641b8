import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { countTag, plainTag, tagIf } from "@/lib/model/tags";
import { inWords } from "@/lib/text/words";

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
  /** The required headings that the file lacks. */
  missing: z.array(z.string()),
  /** The questions for the user, from the file's section 4. */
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

/** Whether a step's outcome lets the task go on as planned. */
export function allowsProceeding(outcome: Step["outcome"]): boolean {
  return outcome === "PROCEED" || outcome === "PASS" || outcome === "CONTINUE";
}

export const tasksKind: KindDefinition<typeof Task> = {
  schema: Task,
  home: "/wisdom/tasks",
  about:
    "CAII is a framework that passes a task through specialised agents in turn. Each task is listed with the steps that it took.",
  fills: "This fills when a watched folder has memory files in .claude/memory.",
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
  row: ({ steps, outcome, impasse }) => ({
    detail: steps.map(({ stage }) => stage).join(" → "),
    tags: [
      outcome
        ? { text: inWords(outcome), tone: allowsProceeding(outcome) ? "good" : "warn" }
        : plainTag("no outcome stated"),
      tagIf(impasse !== null, `impasse: ${impasse ?? ""}`, "rose"),
      countTag(steps.flatMap(({ missing }) => missing).length, "missing section", "warn"),
    ],
  }),
};
