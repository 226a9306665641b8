import { isSameJson } from "@/lib/data/json";
import { tieBreakOf } from "@/lib/list/match";
import type { Json } from "@/lib/model/base";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import { perKind } from "@/lib/model/per-kind";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/model/tier";
import { hashOf } from "@/lib/text/hash";
import { quote, type Sql, stored } from "@/server/platform/sql";
import { type ColumnValue, listsOf } from "./columns";
import type { Counters } from "./counters";
import { BUCKET_SIZE, bucketHolding, minuteBucketOf } from "./minute-bucket";
import { recordOf, rowOf, selectionOf, storedColumnsOf } from "./row";
import { belongsToMessage, tablesOf } from "./schema";
import { shownForm } from "./shown-form";
import type { WordQueue } from "./word-queue";
import { wordsOf } from "./words";

/** A record, with all that is stored beside it. */
export interface StoredRecord<R extends MeshRecord = MeshRecord> {
  record: R;
  body?: Json;
  /** Other ids that open the record. */
  otherIds?: string[];
  /** A message's claims and flags, which are written and removed with it. */
  claims?: StoredRecord<Claim>[];
  flags?: StoredRecord<Flag>[];
  /** For a compact record, the `parts.id` of its source table. See compact/records.ts. */
  part?: number | undefined;
  /** True if a compact message's source row names no thread. */
  lacksThread?: boolean;
}

/** The cells that follow those of `rowOf`: `_body`, `_others`, `_part`, `_lacks_thread`, `_group`. */
type Extras = [
  body: string | null,
  others: string | null,
  part: ColumnValue,
  lacksThread: ColumnValue,
  group: ColumnValue,
];

interface IndexedRow {
  n: number;
  record: MeshRecord;
  extras: Extras;
}

export type OnChange = (before: MeshRecord | null, after: MeshRecord | null) => void;

/** Replaces all records of a kind that derive from one group of facts. */
export type Replace = (kind: Kind, group: string, entries: StoredRecord[]) => void;

/** Adds a compact record, which has nothing to mask and is not logged. Returns its row number. */
export type AddCompact = (entry: StoredRecord, group: ColumnValue) => number;

export interface RecordWriter {
  replace: Replace;
  addCompact: AddCompact;
}

const statementsOf = perKind((kind) => {
  const { records, tags } = tablesOf(kind);
  const extras = ["_body", "_others", "_part", "_lacks_thread", "_group"];
  const names = storedColumnsOf(kind).map(({ name }) => quote(name));
  const columns = [...names, "_exact", "_tier", ...extras];
  const select = `SELECT ${selectionOf(kind)}, ${extras.join()}, _n FROM ${records}`;
  const last = `SELECT max(_n) FROM ${records} WHERE _n >= ? AND _n < ?`;
  return {
    group: `${select} WHERE _group = ?`,
    one: `${select} WHERE id = ?`,
    insert: `INSERT INTO ${records} (${columns.join()}, _n)
      VALUES (${"?, ".repeat(columns.length)} coalesce(?, (${last}) + 1, ?))`,
    remove: `DELETE FROM ${records} WHERE _n = ?`,
    tag: `INSERT INTO ${tags} VALUES (?, ?, ?)`,
    untag: `DELETE FROM ${tags} WHERE name = ? AND value = ? AND n = ?`,
  };
});

const ADD_ID = "INSERT OR IGNORE INTO other_ids VALUES (?, ?)";
const DROP_ID = "DELETE FROM other_ids WHERE key = ? AND n = ?";
const KEEP_ORIGINAL = "INSERT OR REPLACE INTO originals VALUES (?, ?, ?, ?, ?)";
const DROP_ORIGINAL = "DELETE FROM originals WHERE kind = ? AND id = ?";

function jsonOf(body: Json): string | null {
  return body === null ? null : JSON.stringify(body);
}

function extrasOf(
  { record, otherIds = [], part, lacksThread }: StoredRecord,
  body: Json,
  group: ColumnValue,
): Extras {
  const others = otherIds.filter((id, place) => id !== record.id && otherIds.indexOf(id) === place);
  return [jsonOf(body), others.join(" ") || null, part ?? null, lacksThread ? 1 : null, group];
}

/** What must be updated along with each record: search tables, rollups and the change log. */
interface SideWriters {
  words: WordQueue;
  counts: Counters;
  onChange: OnChange;
  /** Called for each row that is inserted or deleted. Unlike `onChange`, it covers compact records. */
  onWrite: (record: MeshRecord) => void;
}

/**
 * Every record passes through here, so this is where secrets are masked and long fields are cut.
 */
export function recordWriter(
  sql: Sql,
  { words, counts, onChange, onWrite }: SideWriters,
): RecordWriter {
  function storedRows(kind: Kind, by: "group" | "one", value: ColumnValue): IndexedRow[] {
    return sql
      .rows<[...ColumnValue[], ...Extras, number]>(statementsOf(kind)[by], value)
      .map((row) => ({
        n: Number(row.at(-1)),
        record: recordOf(kind, row),
        // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- see `statementsOf`
        extras: row.slice(-6, -1) as Extras,
      }));
  }

  /** Adds a record to the tags, `other_ids` and the rollups or, with -1, takes it out. */
  function updateSideTables(
    { n, record, extras }: IndexedRow,
    row: ColumnValue[],
    amount: 1 | -1,
  ): void {
    const tag = statementsOf(record.kind)[amount > 0 ? "tag" : "untag"];
    const [, others, part] = extras;
    const lists = listsOf(record);
    for (const [name, values] of lists) for (const value of values) sql.run(tag, name, value, n);
    for (const id of others && part === null ? others.split(" ") : [])
      sql.run(amount > 0 ? ADD_ID : DROP_ID, hashOf(id), n);
    counts.add(record.kind, row, lists, amount);
    onWrite(record);
  }

  /** Inserts a record, and returns its row number. That is `earlier`, if it is in the right bucket. */
  function insert(record: MeshRecord, extras: Extras, earlier?: number): number {
    const row = rowOf(record);
    const bucket = minuteBucketOf(tieBreakOf(record));
    const kept = earlier !== undefined && bucketHolding(earlier) === bucket ? earlier : null;
    const numbering = [kept, bucket, bucket + BUCKET_SIZE, bucket];
    const n = sql.run(statementsOf(record.kind).insert, row, extras, numbering);
    updateSideTables({ n, record, extras }, row, 1);
    return n;
  }

  function remove(was: IndexedRow): void {
    sql.run(statementsOf(was.record.kind).remove, was.n);
    updateSideTables(was, rowOf(was.record), -1);
  }

  function addCompact(entry: StoredRecord, group: ColumnValue): number {
    const n = insert(entry.record, extrasOf(entry, null, group));
    words.add(entry.record.kind, n, wordsOf(entry.record, null));
    return n;
  }

  /** Returns the record's row number. */
  function write(entry: StoredRecord, group: ColumnValue, was: IndexedRow | undefined): number {
    const { kind, id, tier } = entry.record;
    const original = { record: entry.record, body: entry.body ?? null };
    const shown = shownForm(original);
    if (shown)
      sql.run(
        KEEP_ORIGINAL,
        kind,
        id,
        levelOf(tier),
        JSON.stringify(entry.record),
        jsonOf(original.body),
      );
    else if (was) sql.run(DROP_ORIGINAL, kind, id);

    const { record, body } = shown ?? original;
    const extras = extrasOf(entry, body, group);
    const isSame = was?.extras[0] === extras[0] && isSameJson(was.record, record);
    if (isSame && isSameJson(was.extras, extras)) return was.n;

    if (was) remove(was);
    const n = insert(record, extras, was?.n);
    const texts = wordsOf(record, body);
    const before = was?.n === n && wordsOf(was.record, stored(was.extras[0] ?? "null"));
    if (!isSameJson(before, texts)) {
      if (was) words.remove(kind, was.n);
      words.add(kind, n, texts);
    }
    if (!isSame) onChange(was?.record ?? null, record);
    return n;
  }

  function replaceChildren(
    entry: StoredRecord | null,
    n: number,
    was: IndexedRow | undefined,
  ): void {
    for (const kind of ["claims", "flags"] as const)
      replace(kind, n, entry?.[kind] ?? [], was ? storedRows(kind, "group", was.n) : []);
  }

  function replace(
    kind: Kind,
    group: ColumnValue,
    entries: StoredRecord[],
    old: IndexedRow[],
  ): void {
    const unmatched = new Map(old.map((was) => [was.record.id, was]));
    const matched = new Set<IndexedRow | undefined>();
    for (const entry of entries) {
      const { id } = entry.record;
      // A record keeps its id when an edit or an alias moves it to another group.
      const was =
        unmatched.get(id) ?? (belongsToMessage(kind) ? undefined : storedRows(kind, "one", id)[0]);
      unmatched.delete(id);
      matched.add(was);
      const n = write(entry, group, was);
      if (kind === "messages") replaceChildren(entry, n, was);
    }
    for (const was of old.filter((each) => !matched.has(each))) {
      remove(was);
      words.remove(kind, was.n);
      sql.run(DROP_ORIGINAL, kind, was.record.id);
      onChange(was.record, null);
      if (kind === "messages") replaceChildren(null, was.n, was);
    }
  }

  return {
    replace: (kind, group, entries) =>
      replace(kind, group, entries, storedRows(kind, "group", group)),
    addCompact,
  };
}
