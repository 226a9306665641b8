import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag } from "@/lib/model/tags";

/** A term of an agent's facet vocabulary. `key` is `type:value`, as in a record's `facets`. */
const Facet = Base.extend({
  kind: z.literal("facets"),
  key: z.string(),
  type: text,
  value: text,
  source: text,
  description: text,
});

export const facetsKind: KindDefinition<typeof Facet> = {
  schema: Facet,
  home: "/knowledge/facets",
  about: "The terms that agents classify their records with.",
  fills: filledByTable("facet_vocabulary"),
  noun: ["facet", "facets"],
  title: (facet) => facet.value ?? facet.key,
  columns: fields({ text: ["key", "type", "value"] }),
  sort: "key",
  row: (facet) => ({ detail: facet.description, tags: [plainTag(facet.type)] }),
  related: ({ key }) => [
    ...relation("Decisions", "decisions", { facets: key }),
    ...relation("Messages", "messages", { facets: key }),
    ...relation("Memories", "memories", { facets: key }),
  ],
};
