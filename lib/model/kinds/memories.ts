import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { plainTag, stateTag, timeTag } from "@/lib/model/tags";

/** An entry of an agent's memory. `at` is when the entry was last confirmed. */
const Memory = Base.extend({
  kind: z.literal("memories"),
  topic: text,
  key: z.string(),
  value: text,
  status: text,
  accessCount: number,
});

export const memoriesKind: KindDefinition<typeof Memory> = {
  schema: Memory,
  home: "/knowledge/memory",
  about: "What agents carry between sessions. It grows stale until it is confirmed again.",
  fills: filledByTable("memory_entries"),
  noun: ["memory", "memories"],
  title: (memory) => memory.key,
  columns: fields({ text: ["topic", "key", "status"] }),
  sort: "at",
  row: (memory) => ({
    detail: memory.value,
    tags: [plainTag(memory.topic), stateTag(memory.status), timeTag("confirmed", memory.at)],
  }),
};
