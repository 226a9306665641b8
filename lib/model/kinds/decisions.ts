import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { numberTag, plainTag } from "@/lib/model/tags";

export const Decision = Base.extend({
  kind: z.literal("decisions"),
  key: z.string(),
  text,
  evidence: text,
  confidence: number,
  /** The key of the parent in the `derives_from` column. */
  derivesFrom: text,
  /** The agents besides `agent` whose databases hold the same key with the same text. */
  alsoHeldBy: z.array(z.string()).optional(),
});
export type Decision = z.infer<typeof Decision>;

/** The start of the caveat that quotes a `derives_from` which matches no row of its table. */
export const UNKNOWN_PARENT = "derives_from names no decision: ";

export function holdersOf({ agent, alsoHeldBy = [] }: Decision): string[] {
  return agent === null ? alsoHeldBy : [agent, ...alsoHeldBy];
}

export const decisionsKind: KindDefinition<typeof Decision> = {
  schema: Decision,
  home: "/knowledge",
  about: "Design decisions, each with the evidence that it rests on.",
  fills: filledByTable("decision_chain"),
  noun: ["decision", "decisions"],
  title: (decision) => decision.key,
  columns: {
    ...fields({ text: ["key", "derivesFrom"], number: ["confidence"] }),
    agent: { type: "list", of: holdersOf, sortsBy: ({ agent }) => agent },
  },
  sort: "-at",
  row: (decision) => ({
    detail: decision.text,
    tags: [
      numberTag("confidence", decision.confidence),
      plainTag(decision.alsoHeldBy ? `also held by ${decision.alsoHeldBy.join(", ")}` : null),
    ],
  }),
  related: (decision) => {
    const { derivesFrom, key } = decision;
    const agent = holdersOf(decision);
    return [
      ...relation("Derives from", "decisions", { agent, key: derivesFrom }),
      ...relation("Derived from this", "decisions", { agent, derivesFrom: key }),
    ];
  },
};
