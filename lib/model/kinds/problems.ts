import { z } from "zod";
import { Base, moment } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { plainTag, timeTag } from "@/lib/model/tags";

/** Something that could not be read. `at` is when the problem began. */
export const Problem = Base.extend({
  kind: z.literal("problems"),
  path: z.string(),
  message: z.string(),
  /** `source` when a whole database or folder is affected. */
  scope: z.enum(["source", "part"]),
  /** When the data still on show was read. Null when there never was any. */
  lastGoodAt: moment,
});
export type Problem = z.infer<typeof Problem>;

export const problemsKind: KindDefinition<typeof Problem> = {
  schema: Problem,
  home: "/operations/sources",
  about: "What could not be read. Its last good data stays on show.",
  fills: "A broken file or an unreadable database would be named here.",
  noun: ["problem", "problems"],
  title: (problem) => problem.path,
  columns: fields({ text: ["path", "scope"] }),
  sort: "-at",
  row: (problem) => ({
    detail: problem.message,
    tags: [
      { text: problem.scope === "source" ? "whole source unreadable" : "unreadable", tone: "bad" },
      timeTag("showing data read", problem.lastGoodAt) ?? plainTag("no earlier data"),
    ],
  }),
};
