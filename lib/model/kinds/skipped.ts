import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";

/** A healthy file or table that holds nothing Compositor shows. */
const Skipped = Base.extend({
  kind: z.literal("skipped"),
  path: z.string(),
  table: text,
  reason: z.string(),
});

export const skippedKind: KindDefinition<typeof Skipped> = {
  schema: Skipped,
  home: "/operations/caveats",
  about: "Healthy files and tables that hold nothing Compositor shows.",
  fills: "An attachment, or a table that Compositor does not know, would be named here.",
  noun: ["skipped part", "skipped parts"],
  title: ({ path, table }) => (table ? `${path}: ${table}` : path),
  columns: fields({ text: ["path", "reason"] }),
  sort: "path",
  row: (skipped) => ({ detail: skipped.reason, tags: [] }),
};
