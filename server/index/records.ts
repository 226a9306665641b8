import { columnsOf } from "@/lib/catalogue";
import { sortValueOf, tieBreakOf } from "@/lib/list/match";
import type { Json } from "@/lib/model/base";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/tier";
import { quote, type Sql, stored } from "@/server/sql";
import { scalarColumnsOf, tablesOf } from "./schema";
import { wordsOf } from "./words";

export interface Entry {
  record: MeshRecord;
  body?: Json;
}

interface StoredEntry {
  n: number;
  id: string;
  record: string;
  body: string | null;
}

export type OnChange = (before: MeshRecord | null, after: MeshRecord | null) => void;

/** Makes these the only records of a kind that derive from one group of facts. */
export type Replace = (kind: Kind, group: string, entries: Entry[]) => void;

export function recordWriter(sql: Sql, onChange: OnChange): Replace {
  return (kind, group, entries) => {
    const { records } = tablesOf(kind);
    const select = `SELECT _n n, id, _record record, _body body FROM ${records} WHERE _group = ?`;
    const old = new Map(sql.all<StoredEntry>(select, group).map((row) => [row.id, row]));

    for (const { record, body = null } of entries) {
      const was = old.get(record.id);
      const json = {
        record: JSON.stringify(record),
        body: body === null ? null : JSON.stringify(body),
      };
      old.delete(record.id);
      if (was?.record === json.record && was.body === json.body) continue;
      const before = was ? remove(sql, was) : null;
      insert(sql, group, { record, body }, json);
      onChange(before, record);
    }
    for (const row of old.values()) onChange(remove(sql, row), null);
  };
}

function insert(
  sql: Sql,
  group: string,
  entry: Required<Entry>,
  json: Omit<StoredEntry, "n" | "id">,
): void {
  const { record, body } = entry;
  const { records, tags, words } = tablesOf(record.kind);
  const columns = scalarColumnsOf(record.kind);
  const values = columns
    .map((name) => sortValueOf(record, name))
    .map((value) => (typeof value === "boolean" ? Number(value) : value));
  const n = sql.run(
    `INSERT INTO ${records} (_group, _tier, _tie, _record, _body, ${columns.map(quote).join()})
     VALUES (?, ?, ?, ?, ?${", ?".repeat(columns.length)})`,
    group,
    levelOf(record.tier),
    tieBreakOf(record),
    json.record,
    json.body,
    ...values,
  );
  for (const tag of tagsOf(record))
    sql.run(`INSERT OR IGNORE INTO ${tags} VALUES (?, ?, ?)`, ...tag, n);
  sql.run(
    `INSERT INTO ${words} (rowid, title, open, guarded) VALUES (?, ?, ?, ?)`,
    BigInt(n),
    ...wordsOf(record, body),
  );
}

function remove(sql: Sql, { n, record: json }: StoredEntry): MeshRecord {
  const record = stored<MeshRecord>(json);
  const { records, tags, words } = tablesOf(record.kind);
  sql.run(`DELETE FROM ${records} WHERE _n = ?`, n);
  sql.run(`DELETE FROM ${words} WHERE rowid = ?`, BigInt(n));
  for (const tag of tagsOf(record)) {
    sql.run(`DELETE FROM ${tags} WHERE name = ? AND value = ? AND n = ?`, ...tag, n);
  }
  return record;
}

function tagsOf(record: MeshRecord): [name: string, value: string][] {
  return [...columnsOf(record.kind)].flatMap(([name, column]) => {
    const values = column.type === "list" ? column.of(record) : null;
    return typeof values === "object" && values
      ? values.map((value): [string, string] => [name, value])
      : [];
  });
}
