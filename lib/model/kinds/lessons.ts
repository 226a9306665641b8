import { z } from "zod";
import { Base, moment, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, recurrenceTag, stateTag } from "@/lib/model/tags";

const Lesson = Base.extend({
  kind: z.literal("lessons"),
  title: z.string(),
  text,
  patternType: text,
  domain: text,
  severity: text,
  recurrence: number,
  lastSeen: moment,
  trigger: text,
  promotionStatus: text,
  graduatedTo: text,
});

export const lessonsKind: KindDefinition<typeof Lesson> = {
  schema: Lesson,
  home: "/wisdom",
  about: "Patterns that agents noticed in their own mistakes and insights.",
  fills: filledByTable("lessons"),
  noun: ["lesson", "lessons"],
  title: (lesson) => lesson.title,
  columns: fields({
    text: ["patternType", "domain", "severity", "promotionStatus", "trigger"],
    number: ["recurrence"],
  }),
  sort: "-at",
  row: (lesson) => ({
    detail: lesson.text,
    tags: [
      plainTag(lesson.patternType),
      plainTag(lesson.domain),
      stateTag(lesson.severity),
      recurrenceTag(lesson.recurrence),
      stateTag(lesson.promotionStatus),
    ],
  }),
  related: ({ trigger, patternType, agent }) => [
    ...relation("Trigger", "triggers", { agent, key: trigger }),
    ...relation("The same pattern", "lessons", { patternType }),
  ],
};
