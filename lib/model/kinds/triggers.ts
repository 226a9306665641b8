import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { countTag, numberTag, plainTag } from "@/lib/model/tags";

/** A check that an agent runs on itself. `at` is when the trigger last fired. */
const Trigger = Base.extend({
  kind: z.literal("triggers"),
  key: z.string(),
  description: text,
  fireCount: number,
  relevance: number,
  decayRate: number,
});

export const triggersKind: KindDefinition<typeof Trigger> = {
  schema: Trigger,
  home: "/knowledge/triggers",
  about: "A trigger is a check that an agent runs on itself at a set moment.",
  fills: filledByTable("trigger_state"),
  noun: ["trigger", "triggers"],
  title: ({ key, description }) => (description ? `${key}: ${description}` : key),
  columns: fields({ text: ["key"], number: ["fireCount", "relevance"] }),
  sort: "-fireCount",
  row: (trigger) => ({
    tags: [
      trigger.fireCount === 0
        ? plainTag("never fired")
        : countTag(trigger.fireCount, "firing", "lilac"),
      numberTag("relevance", trigger.relevance),
    ],
  }),
  related: ({ key, agent }) => relation("Lessons", "lessons", { agent, trigger: key }),
};
