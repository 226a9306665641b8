import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { numberTag } from "@/lib/model/tags";

export const Decision = Base.extend({
  kind: z.literal("decisions"),
  key: z.string(),
  text,
  evidence: text,
  confidence: number,
  /** The key of the parent in the `derives_from` column. */
  derivesFrom: text,
});
export type Decision = z.infer<typeof Decision>;

export const decisionsKind: KindDefinition<typeof Decision> = {
  schema: Decision,
  home: "/knowledge",
  about: "Design decisions, each with the evidence that it rests on.",
  fills: filledByTable("decision_chain"),
  noun: ["decision", "decisions"],
  title: (decision) => decision.key,
  columns: fields({ text: ["key", "derivesFrom"], number: ["confidence"] }),
  sort: "-at",
  row: (decision) => ({
    detail: decision.text,
    tags: [numberTag("confidence", decision.confidence)],
  }),
  related: ({ derivesFrom, key, agent }) => [
    ...relation("Derives from", "decisions", { agent, key: derivesFrom }),
    ...relation("Derived from this", "decisions", { agent, derivesFrom: key }),
  ],
};
