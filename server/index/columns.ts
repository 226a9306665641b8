import { columnsOf, KINDS, titleOf } from "@/lib/catalogue";
import { plainWords } from "@/lib/lineage/words";
import type { Column } from "@/lib/list/column";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/tier";

export function linkOf(from: string, to: string): string {
  return JSON.stringify([from, to]);
}

/** Columns that lists do not offer: for the topology, and for finding a session's name in prose. */
const HIDDEN: Partial<Record<Kind, Record<string, Column<MeshRecord>>>> = {
  messages: {
    link: {
      type: "list",
      of: (record) =>
        record.kind === "messages" ? record.to.map((to) => linkOf(record.from, to)) : [],
    },
  },
  "transport-sessions": {
    plainName: { type: "text", of: (record) => plainWords(titleOf(record)).join(" ") },
  },
};

const INDEXED = new Map(
  KINDS.map((kind) => [kind, new Map([...columnsOf(kind), ...Object.entries(HIDDEN[kind] ?? {})])]),
);

export function indexedColumnsOf(kind: Kind): ReadonlyMap<string, Column<MeshRecord>> {
  return INDEXED.get(kind) ?? new Map();
}

export function isList(kind: Kind, column: string): boolean {
  return indexedColumnsOf(kind).get(column)?.type === "list";
}

export function scalarColumnsOf(kind: Kind): string[] {
  return [...indexedColumnsOf(kind).keys()].filter((name) => !isList(kind, name));
}

export type Cell = string | number | null;

/** A record's values as the index holds them. */
export interface Cells {
  level: number;
  scalars: Map<string, Cell>;
  lists: Map<string, string[]>;
}

export function cellsOf(record: MeshRecord): Cells {
  const cells: Cells = { level: levelOf(record.tier), scalars: new Map(), lists: new Map() };
  for (const [name, { type, of }] of indexedColumnsOf(record.kind)) {
    const value = of(record) ?? null;
    if (value !== null && typeof value === "object") cells.lists.set(name, [...new Set(value)]);
    else if (type !== "list")
      cells.scalars.set(name, typeof value === "boolean" ? Number(value) : value);
  }
  return cells;
}
