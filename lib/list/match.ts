import { columnsOf } from "@/lib/model/catalogue";
import type { Scalar } from "@/lib/model/column";
import type { MeshRecord } from "@/lib/model/record";
import { kindsOf } from "./name";
import type { Condition, ListQuery } from "./query";

/**
 * Whether a record passes a list's filters, exactly as the server judges it. This lets a browser
 * follow a list from events alone. The text search is not applied: only the server has the bodies.
 */
export function passesFilters(record: MeshRecord, query: ListQuery): boolean {
  const meets = (conditions: Condition[]): boolean =>
    conditions.every((condition) => passes(record, condition));
  return (
    kindsOf(query.list).includes(record.kind) &&
    meets(query.conditions) &&
    (query.cases?.some(meets) ?? true)
  );
}

function passes(record: MeshRecord, condition: Condition): boolean {
  const value = columnsOf(record.kind).get(condition.column)?.of(record) ?? null;
  const values = value === null ? [] : typeof value === "object" ? value : [value];
  switch (condition.test) {
    case "oneOf":
      return values.some((each) => condition.values.includes(each));
    case "from":
      return values.some((each) => each >= condition.value);
    case "below":
      return values.some((each) => each < condition.value);
    case "missing":
      return (values.length === 0) === condition.value;
  }
}

/** A sort key for records that otherwise sort alike: by time, then by turn, then by id. */
export function tieBreakOf(record: MeshRecord): string {
  if (record.kind !== "messages") return `${record.at ?? ""} 000000 ${record.id}`;
  const turn = typeof record.turn === "number" ? record.turn : 0;
  return `${record.at ?? ""} ${String(turn).padStart(6, "0")} ${record.legacyId}`;
}

export function sortValueOf(record: MeshRecord, column: string): Scalar {
  const { of, sortsBy = of } = columnsOf(record.kind).get(column) ?? {};
  const value = sortsBy?.(record) ?? null;
  return typeof value === "object" ? null : value;
}

/** The server's order. Records with no value come last in both directions. */
export function compareBy(sort: ListQuery["sort"]): (a: MeshRecord, b: MeshRecord) => number {
  return (a, b) => {
    const left = sortValueOf(a, sort.column);
    const right = sortValueOf(b, sort.column);
    if ((left === null) !== (right === null)) return left === null ? 1 : -1;
    const order = compare(left ?? 0, right ?? 0) || compare(tieBreakOf(a), tieBreakOf(b));
    return sort.descending ? -order : order;
  };
}

function compare(a: NonNullable<Scalar>, b: NonNullable<Scalar>): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
