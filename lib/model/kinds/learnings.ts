import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { plainTag } from "@/lib/model/tags";

/** One entry of a file in `.claude/learnings`. `at` is when the file was written. */
const Learning = Base.extend({
  kind: z.literal("learnings"),
  title: z.string(),
  text,
  /** The cognitive function that learned it. */
  stage: z.string(),
  /** `heuristics`, `anti-patterns`, `checklists` or `domain-snippets`. */
  type: z.string(),
});

export const learningsKind: KindDefinition<typeof Learning> = {
  schema: Learning,
  home: "/wisdom/learnings",
  about:
    "The heuristics, anti-patterns and checklists that agents keep under CAII, a framework that passes a task through specialised agents.",
  fills: "This fills when a watched folder has files in .claude/learnings.",
  noun: ["learning", "learnings"],
  title: (learning) => learning.title,
  columns: fields({ text: ["stage", "type"] }),
  sort: "-at",
  row: ({ text, stage, type }) => ({ detail: text, tags: [plainTag(stage), plainTag(type)] }),
};
