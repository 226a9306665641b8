import { columnsOf } from "@/lib/catalogue";
import { sortValueOf, tieBreakOf } from "@/lib/list/match";
import type { Json } from "@/lib/model/base";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/tier";
import { quote, type Sql, stored } from "@/server/sql";
import { scalarColumnsOf, tablesOf } from "./schema";
import type { WordQueue } from "./word-queue";
import { wordsOf } from "./words";

export interface Entry {
  record: MeshRecord;
  body?: Json;
}

interface Serialised {
  record: string;
  body: string | null;
}

type Row = Serialised & { n: number; id: string };

export type OnChange = (before: MeshRecord | null, after: MeshRecord | null) => void;

/** Makes these the only records of a kind that derive from one group of facts. */
export type Replace = (kind: Kind, group: string, entries: Entry[]) => void;

export function recordWriter(sql: Sql, words: WordQueue, onChange: OnChange): Replace {
  function insert(group: string, { record, body = null }: Entry, json: Serialised): void {
    const { records, tags } = tablesOf(record.kind);
    const columns = scalarColumnsOf(record.kind);
    const values = columns
      .map((name) => sortValueOf(record, name))
      .map((value) => (typeof value === "boolean" ? Number(value) : value));
    const n = sql.run(
      `INSERT INTO ${records} (_group, _tier, _tie, _record, _body, ${columns.map(quote).join()})
       VALUES (?, ?, ?, ?, ?${", ?".repeat(columns.length)})`,
      [group, levelOf(record.tier), tieBreakOf(record), json.record, json.body, ...values],
    );
    for (const tag of tagsOf(record))
      sql.run(`INSERT OR IGNORE INTO ${tags} VALUES (?, ?, ?)`, tag, n);
    words.add(record.kind, n, wordsOf(record, body));
  }

  function remove(row: Row): MeshRecord {
    const record = stored<MeshRecord>(row.record);
    const { records, tags } = tablesOf(record.kind);
    sql.run(`DELETE FROM ${records} WHERE _n = ?`, row.n);
    for (const tag of tagsOf(record)) {
      sql.run(`DELETE FROM ${tags} WHERE name = ? AND value = ? AND n = ?`, tag, row.n);
    }
    words.remove(record.kind, row.n);
    return record;
  }

  return (kind, group, entries) => {
    const { records } = tablesOf(kind);
    const select = `SELECT _n n, id, _record record, _body body FROM ${records} WHERE _group = ?`;
    const old = new Map(sql.all<Row>(select, group).map((row) => [row.id, row]));

    for (const entry of entries) {
      const { record, body = null } = entry;
      const json = {
        record: JSON.stringify(record),
        body: body === null ? null : JSON.stringify(body),
      };
      const was = old.get(record.id);
      old.delete(record.id);
      if (was?.record === json.record && was.body === json.body) continue;
      const before = was ? remove(was) : null;
      insert(group, entry, json);
      onChange(before, record);
    }
    for (const row of old.values()) onChange(remove(row), null);
  };
}

function tagsOf(record: MeshRecord): [name: string, value: string][] {
  return [...columnsOf(record.kind)].flatMap(([name, column]) => {
    const values = column.type === "list" ? column.of(record) : null;
    return typeof values === "object" && values
      ? values.map((value): [string, string] => [name, value])
      : [];
  });
}
