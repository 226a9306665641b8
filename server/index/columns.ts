import { plainWords } from "@/lib/lineage/words";
import { columnsOf, titleOf } from "@/lib/model/catalogue";
import type { Column } from "@/lib/model/column";
import { perKind } from "@/lib/model/per-kind";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { operatorNumbersOf } from "./operator-numbers";

export function linkOf(from: string, to: string): string {
  return JSON.stringify([from, to]);
}

/**
 * Columns that lists do not offer: for the topology, for numbering an operator's next message, and
 * for finding a session's name in prose.
 */
const HIDDEN: Partial<Record<Kind, Record<string, Column<MeshRecord>>>> = {
  messages: {
    link: {
      type: "list",
      of: (record) =>
        record.kind === "messages" ? record.to.map((to) => linkOf(record.from, to)) : [],
    },
    operatorNumber: { type: "list", of: operatorNumbersOf },
  },
  "transport-sessions": {
    plainName: { type: "text", of: (record) => plainWords(titleOf(record)).join(" ") },
  },
};

export const indexedColumnsOf = perKind<ReadonlyMap<string, Column<MeshRecord>>>(
  (kind) => new Map([...columnsOf(kind), ...Object.entries(HIDDEN[kind] ?? {})]),
);

export function isList(kind: Kind, column: string): boolean {
  return indexedColumnsOf(kind).get(column)?.type === "list";
}

export function scalarColumnsOf(kind: Kind): string[] {
  return [...indexedColumnsOf(kind).keys()].filter((name) => !isList(kind, name));
}

const listColumnsOf = perKind((kind) =>
  [...indexedColumnsOf(kind)].filter(([name]) => isList(kind, name)),
);

/** The values of a record's list columns, each once. Empty lists are left out. */
export function listsOf(record: MeshRecord): Map<string, readonly string[]> {
  const lists = new Map<string, readonly string[]>();
  for (const [name, { of }] of listColumnsOf(record.kind)) {
    const values = of(record);
    if (typeof values === "object" && values?.length)
      lists.set(name, values.length > 1 ? [...new Set(values)] : values);
  }
  return lists;
}

/** A value as SQLite holds it. */
export type ColumnValue = string | number | null;
