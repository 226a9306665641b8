import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { numberTag, plainTag, stateTag } from "@/lib/model/tags";

const Action = Base.extend({
  kind: z.literal("actions"),
  type: text,
  class: text,
  description: text,
  evaluatorTier: number,
  evaluatorResult: text,
  resolutionLevel: text,
  knockOnDepth: number,
  adversarialReason: text,
  reviewedBy: text,
  budgetBefore: number,
  budgetAfter: number,
});

export const actionsKind: KindDefinition<typeof Action> = {
  schema: Action,
  home: "/operations/actions",
  about: "What agents did on their own, and what their evaluator made of it.",
  fills: filledByTable("autonomous_actions"),
  noun: ["action", "actions"],
  title: (action) => action.description ?? action.type ?? "Action",
  columns: fields({
    text: ["type", "evaluatorResult", "resolutionLevel"],
    number: ["evaluatorTier"],
  }),
  sort: "-at",
  row: (action) => ({
    tags: [
      stateTag(action.evaluatorResult),
      numberTag("review level", action.evaluatorTier),
      plainTag(action.type),
    ],
  }),
};
