import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { plainTag } from "@/lib/model/tags";

/** One line of the status of the psychological safety scorer. `at` is when it was last confirmed. */
const PsqEntry = Base.extend({
  kind: z.literal("psq"),
  key: z.string(),
  value: text,
  marker: text,
  modelVersion: text,
  calibration: text,
});

export const psqKind: KindDefinition<typeof PsqEntry> = {
  schema: PsqEntry,
  home: "/knowledge/psq",
  about: "The state of the PSQ, the model that scores text for psychoemotional safety.",
  fills: filledByTable("psq_status"),
  noun: ["PSQ entry", "PSQ entries"],
  title: (entry) => entry.key,
  columns: fields({ text: ["key", "marker"] }),
  sort: "key",
  row: (entry) => ({
    detail: entry.value,
    tags: [plainTag(entry.modelVersion), plainTag(entry.calibration)],
  }),
};
