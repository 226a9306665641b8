import { z } from "zod";
import { Base, number } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { numberTag, plainTag, stateTag } from "@/lib/model/tags";
import { counted } from "@/lib/text/words";

/** How many rows or files have been read, of about how many. */
export const Progress = z.object({ done: z.number(), total: z.number() });
export type Progress = z.infer<typeof Progress>;

/** A database, or the files of one folder. `at` is when a change in it was last read. */
export const Source = Base.extend({
  kind: z.literal("sources"),
  path: z.string(),
  type: z.enum(["database", "files", "collector", "peer", "reports", "transcripts"]),
  state: z.enum(["reading", "current", "failing"]),
  /** The progress of the first reading since the start, if that took more than one step. */
  progress: Progress.nullable(),
  /** Tables or files that were read. */
  parts: z.number(),
  schemaVersion: number,
});
export type Source = z.infer<typeof Source>;

/** What each type of source counts in `parts`. */
const PARTS = {
  database: "table",
  files: "file",
  collector: "agent",
  peer: "route",
  reports: "report",
  transcripts: "transcript",
};

export const sourcesKind: KindDefinition<typeof Source> = {
  schema: Source,
  home: "/operations/sources",
  about: "The databases and folders that Compositor reads.",
  fills: "Start Compositor with the path of an agent's folder, or of a folder of them.",
  noun: ["source", "sources"],
  title: (source) => source.path,
  columns: fields({ text: ["path", "type", "state"] }),
  sort: "path",
  row: (source) => ({
    tags: [
      stateTag(source.state),
      plainTag(counted(source.parts, PARTS[source.type])),
      numberTag("schema", source.schemaVersion),
    ],
  }),
  related: ({ path }) => relation("Problems", "problems", { path }),
};
