import { recordKeyOf } from "@/components/records/format/record-key";
import { compareBy, passesFilters } from "@/lib/list/match";
import type { ListQuery, Page } from "@/lib/list/query";
import { type Change, parsePosition } from "@/lib/live/events";
import type { MeshRecord } from "@/lib/model/record";

/** New rows past this many are only counted, and showing them needs a fresh page. */
export const MOST_WAITING = 200;

export interface ListRow {
  key: string;
  record: MeshRecord;
  /** A `gone` row no longer belongs to the list, but stays in place while someone is reading. */
  state: "loaded" | "arrived" | "gone";
}

/** The part of a list that a browser holds. */
export interface Rows {
  shown: ListRow[];
  /** New records that are not shown yet, since they would move a shown row. */
  waiting: MeshRecord[];
  /** How many more new records there are than `waiting` holds. */
  overflow: number;
  total: number;
  totalIsExact: boolean;
  /** Where the next page starts, and the record that it follows. Null when all is loaded. */
  next: { cursor: string; after: MeshRecord } | null;
  epoch: string;
  /** The number of the last change that `total` includes. It applies only within `epoch`. */
  seq: number;
}

function rowOf(record: MeshRecord, state: ListRow["state"]): ListRow {
  return { key: recordKeyOf(record), record, state };
}

function nextOf({ nextCursor, items }: Page): Rows["next"] {
  const after = items.at(-1);
  return nextCursor !== null && after ? { cursor: nextCursor, after } : null;
}

export function fromPage(page: Page): Rows {
  return {
    shown: page.items.map((record) => rowOf(record, "loaded")),
    waiting: [],
    overflow: 0,
    total: page.total,
    totalIsExact: page.totalIsExact,
    next: nextOf(page),
    ...(parsePosition(page.position) ?? { epoch: "", seq: 0 }),
  };
}

/**
 * Applies the changes that the list has not seen. The browser cannot judge a text search, so a
 * searched list gets its new rows and its total from `withProbe` instead.
 */
export function withChanges(rows: Rows, changes: Change[], query: ListQuery): Rows {
  const passes = (record: MeshRecord | null): number =>
    Number(record !== null && passesFilters(record, query));
  const unseen = changes.filter(
    ({ seq, before, after }) => seq > rows.seq && passes(before) + passes(after) > 0,
  );
  const last = unseen.at(-1);
  if (!last) return rows;
  const gained = unseen.reduce((sum, { before, after }) => sum + passes(after) - passes(before), 0);
  const total = query.search === "" ? rows.total + gained : rows.total;
  return { ...placeChanges(rows, unseen, query), total, seq: last.seq };
}

/** Updates each changed row where it stands. A new record waits, unless it sorts below all rows. */
function placeChanges(rows: Rows, changes: Change[], query: ListQuery): Rows {
  const shown = new Map(rows.shown.map((row) => [row.key, row]));
  const waiting = new Map(rows.waiting.map((record) => [recordKeyOf(record), record]));
  const order = compareBy(query.sort);
  const isInLoadedPart = (record: MeshRecord | null): boolean =>
    record !== null &&
    passesFilters(record, query) &&
    (rows.next === null || order(record, rows.next.after) <= 0);
  let overflow = rows.overflow;

  for (const { before, after } of changes) {
    const record = after ?? before;
    if (!record) continue;
    const key = recordKeyOf(record);
    const row = shown.get(key);
    if (row) {
      const stays = after !== null && passesFilters(after, query);
      const state = row.state === "gone" ? "arrived" : row.state;
      shown.set(key, rowOf(record, stays ? state : "gone"));
    } else if (waiting.has(key)) {
      if (isInLoadedPart(after)) waiting.set(key, record);
      else waiting.delete(key);
    } else if (query.search === "") {
      if (overflow === 0 && waiting.size < MOST_WAITING) {
        if (isInLoadedPart(after)) waiting.set(key, record);
      } else {
        overflow = Math.max(
          0,
          overflow + Number(isInLoadedPart(after)) - Number(isInLoadedPart(before)),
        );
      }
    }
  }
  return appendBelowLastRow(
    { ...rows, shown: [...shown.values()], waiting: [...waiting.values()], overflow },
    query,
  );
}

/** Shows the waiting records that sort below the last row, since they move no other row. */
function appendBelowLastRow(rows: Rows, query: ListQuery): Rows {
  const order = compareBy(query.sort);
  const last = rows.shown.at(-1)?.record;
  const isBelow = (record: MeshRecord): boolean => !last || order(record, last) > 0;
  const below = rows.waiting.filter(isBelow).sort(order);
  if (below.length === 0 || rows.overflow > 0) return rows;
  return {
    ...rows,
    shown: [...rows.shown, ...below.map((record) => rowOf(record, "arrived"))],
    waiting: rows.waiting.filter((record) => !isBelow(record)),
  };
}

function notYetInList(rows: Rows, records: MeshRecord[]): MeshRecord[] {
  const held = new Set([...rows.shown.map((row) => row.key), ...rows.waiting.map(recordKeyOf)]);
  return records.filter((record) => !held.has(recordKeyOf(record)));
}

/** `meanwhile` are the changes that came while the page was in flight. They are already counted. */
export function withNextPage(rows: Rows, page: Page, meanwhile: Change[], query: ListQuery): Rows {
  const added = notYetInList(rows, page.items).map((record) => rowOf(record, "loaded"));
  const { seq } = fromPage(page);
  return placeChanges(
    { ...rows, shown: [...rows.shown, ...added], next: nextOf(page) },
    meanwhile.filter((change) => change.seq > seq),
    query,
  );
}

/** Takes a searched list's total and new rows from a probe: a fresh fetch of its first page. */
export function withProbe(rows: Rows, page: Page, query: ListQuery): Rows {
  const order = compareBy(query.sort);
  const probeEnd = nextOf(page);
  const found = new Set(page.items.map(recordKeyOf));
  const isLost = (record: MeshRecord): boolean =>
    !found.has(recordKeyOf(record)) && (probeEnd === null || order(record, probeEnd.after) <= 0);
  const arrivals = notYetInList(rows, page.items).filter(
    (record) => rows.next === null || order(record, rows.next.after) <= 0,
  );
  const waiting = [...rows.waiting.filter((record) => !isLost(record)), ...arrivals];
  const shown = rows.shown.map((row) => (isLost(row.record) ? rowOf(row.record, "gone") : row));
  // When a probe's last record is itself new, more may have arrived than one page can tell.
  const flooded = probeEnd !== null && arrivals.includes(probeEnd.after);
  const uncounted = flooded ? Math.max(0, page.total - rows.total - arrivals.length) : 0;
  const overflow = rows.overflow + uncounted;
  const { total, totalIsExact } = page;
  return appendBelowLastRow({ ...rows, shown, waiting, overflow, total, totalIsExact }, query);
}

export function withoutGone(rows: Rows): Rows {
  const shown = rows.shown.filter((row) => row.state !== "gone");
  return shown.length === rows.shown.length ? rows : { ...rows, shown };
}

/** Whether the rows are still sorted. A row that changes is not moved, so they may not be. */
export function isInOrder({ shown }: Rows, query: ListQuery): boolean {
  const order = compareBy(query.sort);
  return shown.every(({ record }, place) => order(shown[place - 1]?.record ?? record, record) <= 0);
}

/** Shows the waiting rows, drops the gone ones, and sorts them all. */
export function withWaitingShown(
  rows: Rows,
  query: ListQuery,
  state: ListRow["state"] = "arrived",
): Rows {
  const order = compareBy(query.sort);
  const arrivals = rows.waiting.map((record) => rowOf(record, state));
  const shown = [...withoutGone(rows).shown, ...arrivals].sort((a, b) => order(a.record, b.record));
  return { ...rows, shown, waiting: [] };
}
