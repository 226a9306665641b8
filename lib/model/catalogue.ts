import type { z } from "zod";
import { revealInvisible } from "@/lib/text/invisible";
import type { Base } from "./base";
import { type Column, fields } from "./column";
import { type KindInfo, type Relation, relation } from "./definition";
import type { Directive } from "./kinds/directives";
import { perKind } from "./per-kind";
import {
  type Kind,
  KIND_DEFINITIONS,
  KINDS,
  type MeshRecord,
  type RecordOf,
  type Records,
} from "./record";

const catalogue: { [K in Kind]: KindInfo<Records[K]> } = KIND_DEFINITIONS;

/** The columns of every kind, and so of lists that mix kinds. */
export const commonColumns: Record<string, Column<Base>> = {
  ...fields<Base>({ text: ["id", "agent", "at"], boolean: ["dateOnly"], list: ["facets"] }),
  caveated: { type: "boolean", tellsOf: "caveats", of: (record) => record.caveats.length > 0 },
};

export function kindInfoOf<K extends Kind>(kind: K): KindInfo<RecordOf<K>> {
  return catalogue[kind];
}

export const columnsOf = perKind<ReadonlyMap<string, Column<MeshRecord>>>(
  (kind) => new Map(Object.entries({ ...commonColumns, ...kindInfoOf(kind).columns })),
);

/** Invisible characters are made visible, since a title goes into pages, alerts and verdicts. */
export function titleOf(record: MeshRecord): string {
  return revealInvisible(kindInfoOf(record.kind).title(record));
}

/** Every field that anonymous readers never get, with the value that they get instead. */
export function guardedFieldsOf(kind: Kind): Record<string, unknown> {
  return { origins: [], facets: [], caveats: [], ...kindInfoOf(kind).guarded };
}

export function schemaOf(kind: Kind): z.ZodObject<Record<string, z.ZodType>> {
  return KIND_DEFINITIONS[kind].schema;
}

/** A kind's fields with their schemas. The bookkeeping fields that all kinds share come last. */
export function fieldNamesOf(kind: Kind): [name: string, schema: z.ZodType][] {
  const rank = (name: string): number =>
    Number(/^(dateOnly|tier|origins|facets|caveats)$/.test(name));
  return Object.entries(schemaOf(kind).shape).sort(([a], [b]) => rank(a) - rank(b));
}

export function relationsOf(record: MeshRecord): Relation[] {
  const owner = record.kind === "agents" ? [] : relation("Agent", "agents", { id: record.agent });
  const attached = record.kind === "directives" ? attachedTo(record) : [];
  return [...(kindInfoOf(record.kind).related?.(record) ?? []), ...attached, ...owner];
}

function attachedTo({ about }: Directive): Relation[] {
  return KINDS.flatMap((kind) =>
    relation(`Attached ${kindInfoOf(kind).noun[1]}`, kind, {
      id: about.flatMap((each) => (each.kind === kind ? each.id : [])),
    }),
  );
}
