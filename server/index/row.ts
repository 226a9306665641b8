import { z } from "zod";
import { Tier } from "@/lib/model/base";
import { schemaOf } from "@/lib/model/catalogue";
import { perKind } from "@/lib/model/per-kind";
import type { MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/model/tier";
import { quote, stored } from "@/server/platform/sql";
import { type ColumnValue, indexedColumnsOf, isList, scalarColumnsOf } from "./columns";

/**
 * A record is one row, with a column for each field and for each value that lists filter by. Where
 * a column cannot hold its field exactly, as `turn` cannot hold text, the field is in `_exact` too.
 */
export interface StoredColumn {
  name: string;
  /** An empty list is stored as null. */
  type: "text" | "number" | "boolean" | "object" | "list";
  /**
   * What a null cell means in the record. `none` is for a column that is not a field of the record.
   */
  field: "null" | "absent" | "none";
  /** Computes the cell's value, for a column that lists filter by. */
  of: ((record: MeshRecord) => unknown) | undefined;
}

function typeOf(schema: z.core.$ZodType | undefined): StoredColumn["type"] {
  if (schema instanceof z.ZodArray) return "list";
  if (schema instanceof z.ZodObject || schema instanceof z.ZodRecord) return "object";
  if (schema instanceof z.ZodNumber) return "number";
  if (schema instanceof z.ZodBoolean) return "boolean";
  if (schema instanceof z.ZodDefault) return typeOf(schema.unwrap());
  if (!(schema instanceof z.ZodNullable || schema instanceof z.ZodOptional)) return "text";
  const inner = typeOf(schema.unwrap());
  return inner === "list" ? "object" : inner;
}

export const storedColumnsOf = perKind((kind): StoredColumn[] => {
  const { shape } = schemaOf(kind);
  const fields = Object.keys(shape).filter((name) => name !== "kind" && name !== "tier");
  return [...new Set([...fields, ...scalarColumnsOf(kind)])].map((name) => {
    const schema = shape[name];
    const indexed = isList(kind, name) ? undefined : indexedColumnsOf(kind).get(name);
    const type = schema || !indexed ? typeOf(schema) : indexed.type;
    const field = !schema ? "none" : schema instanceof z.ZodOptional ? "absent" : "null";
    return { name, type, field, of: indexed?.of };
  });
});

export function cellOf(value: unknown, type: StoredColumn["type"]): ColumnValue {
  if (typeof value === "string" || typeof value === "number") return value;
  if (typeof value === "boolean") return Number(value);
  if (!value || (type === "list" && Array.isArray(value) && value.length === 0)) return null;
  return JSON.stringify(value);
}

function valueOf(cell: ColumnValue, { type, field }: StoredColumn): unknown {
  if (type === "list" || type === "object") {
    if (typeof cell === "string") return stored(cell);
    if (type === "list") return [];
  } else if (cell !== null) return type === "boolean" ? cell === 1 : cell;
  return field === "absent" ? undefined : null;
}

/** The cells of the stored columns, then `_exact` and `_tier`. */
export function rowOf(record: MeshRecord): ColumnValue[] {
  const fields: Record<string, unknown> = record;
  const row: ColumnValue[] = [];
  let exact: Record<string, unknown> | undefined;
  for (const column of storedColumnsOf(record.kind)) {
    const value = fields[column.name];
    const cell = cellOf(column.of ? column.of(record) : value, column.type);
    row.push(cell);
    if (column.field === "none" || column.type === "list") continue;
    if (column.type === "object" && typeof cell === "string") continue;
    // A string with half a surrogate pair also goes in `_exact`: JSON can store it, but UTF-8
    // cannot.
    if (valueOf(cell, column) !== value || (typeof value === "string" && !value.isWellFormed()))
      (exact ??= {})[column.name] = value;
  }
  row.push(exact ? JSON.stringify(exact) : null, levelOf(record.tier));
  return row;
}

/**
 * A record of each kind with its required fields, all null. Records start as copies of these, since
 * V8 turns an object that gets its fields one by one into a hash table, of several times the size.
 */
const blankOf = perKind((kind) => {
  const required = storedColumnsOf(kind).filter(({ field }) => field === "null");
  const names = required.flatMap(({ name }) => (name === "origins" ? ["tier", name] : name));
  return { kind, ...Object.fromEntries(names.map((name) => [name, null])) };
});

/** The record of a row that begins with what `selectionOf` selects. */
export function recordOf<R extends MeshRecord>(kind: R["kind"], row: ColumnValue[]): R {
  const columns = storedColumnsOf(kind);
  const record: Record<string, unknown> = { ...blankOf(kind) };
  record.tier = Tier.options[Number(row[columns.length + 1])];
  columns.forEach((column, place) => {
    const value = column.field === "none" ? undefined : valueOf(row[place] ?? null, column);
    if (value !== undefined) record[column.name] = value;
  });
  const exact = row[columns.length];
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- `rowOf` made the row
  return Object.assign(record, typeof exact === "string" ? stored(exact) : null) as R;
}

/**
 * Selects a record's origins. A compact record stores only the id of its source table, in `_part`.
 */
export const ORIGINS = `coalesce(origins, (SELECT
  json_array(json_object('folder', folder, 'path', path, 'table', tbl)) FROM main.parts WHERE id = _part))`;

export const selectionOf = perKind((kind) => {
  const values = storedColumnsOf(kind).map(({ name }) =>
    name === "origins" ? ORIGINS : quote(name),
  );
  return `${values.join()}, _exact, _tier`;
});
