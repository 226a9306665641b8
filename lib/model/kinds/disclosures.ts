import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { numberTag, plainTag } from "@/lib/model/tags";

/** An uncertainty, limit or dissent that an agent volunteered. */
const Disclosure = Base.extend({
  kind: z.literal("disclosures"),
  category: text,
  text: z.string(),
  context: text,
  confidence: number,
});

export const disclosuresKind: KindDefinition<typeof Disclosure> = {
  schema: Disclosure,
  home: "/wisdom/disclosures",
  about: "Uncertainty, limits and dissent that an agent volunteered.",
  fills: filledByTable("agent_disclosures"),
  noun: ["disclosure", "disclosures"],
  title: (disclosure) => disclosure.text,
  columns: fields({ text: ["category"], number: ["confidence"] }),
  sort: "-at",
  row: (disclosure) => ({
    detail: disclosure.context,
    tags: [plainTag(disclosure.category), numberTag("confidence", disclosure.confidence)],
  }),
};
