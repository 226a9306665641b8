import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { countTag, plainTag, stateTag, tagIf } from "@/lib/model/tags";
import { inWords } from "@/lib/text/words";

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
  /** The name of the event file. */
  source: z.string(),
  task: z.string(),
  session: text,
  approach: text,
  outcome: z.enum(["success", "failure", "no change"]).nullable(),
  /** The patterns that the episode could show. `reason` says how it does, or is null if not. */
  marks: z.array(z.object({ pattern: Pattern, reason: text })),
  /** What the episode asserts, if it validates or completes something. */
  asserts: text,
  /** Where its evidence comes from, followed back through the events that it cites. */
  roots: z.array(z.string()),
  events: z.array(BehaviourEvent),
});
export type Episode = z.infer<typeof Episode>;

export const episodesKind: KindDefinition<typeof Episode> = {
  schema: Episode,
  home: "/meta/behaviour",
  about: "An episode is one attempt by one agent at one task.",
  fills: "This fills when Compositor is started with --events FILE.",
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
  row: ({ marks, outcome, events, source }) => ({
    detail: marks.flatMap(({ reason }) => reason ?? []).join(" ") || null,
    tags: [
      ...marks.map(({ pattern, reason }) => tagIf(reason !== null, inWords(pattern), "warn")),
      stateTag(outcome),
      countTag(events.length, "event"),
      plainTag(source),
    ],
  }),
  related: ({ source, task }) => relation("Trajectory", "episodes", { source, task, sort: "at" }),
};
