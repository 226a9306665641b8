import { KINDS } from "@/lib/catalogue";
import { tieBreakOf } from "@/lib/list/match";
import type { Json } from "@/lib/model/base";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { levelOf } from "@/lib/tier";
import { quote, type Sql, stored } from "@/server/sql";
import { cellsOf, scalarColumnsOf } from "./columns";
import type { Counters } from "./counters";
import { indexKeyOf } from "./other-ids";
import { tablesOf } from "./schema";
import { SHELF_SIZE, shelfHolding, shelfOf } from "./shelf";
import { type Shown, shownForm } from "./shown";
import type { WordQueue } from "./word-queue";
import { wordsOf } from "./words";

export interface Entry {
  record: MeshRecord;
  body?: Json;
  /** Further ids that open it. */
  otherIds?: string[];
}

interface Serialised {
  record: string;
  body: string | null;
}

type Row = Serialised & { n: number; id: string; group: string; others: string };

export type OnChange = (before: MeshRecord | null, after: MeshRecord | null) => void;

/** Makes these the only records of a kind that derive from one group of facts. */
export type Replace = (kind: Kind, group: string, entries: Entry[]) => void;

type Statements = Record<"group" | "one" | "last" | "insert" | "remove" | "tag" | "untag", string>;

function statementsFor(kind: Kind): Statements {
  const { records, tags } = tablesOf(kind);
  const columns = [
    "_n",
    "_group",
    "_tier",
    "_tie",
    "_record",
    "_body",
    "_others",
    ...scalarColumnsOf(kind),
  ];
  const rows = `SELECT _n n, id, _group "group", _record record, _body body, _others others FROM ${records}`;
  return {
    group: `${rows} WHERE _group = ?`,
    one: `${rows} WHERE id = ?`,
    last: `SELECT max(_n) n FROM ${records} WHERE _n >= ? AND _n < ?`,
    insert: `INSERT INTO ${records} (${columns.map(quote).join()}) VALUES (${columns.map(() => "?").join()})`,
    remove: `DELETE FROM ${records} WHERE _n = ?`,
    tag: `INSERT INTO ${tags} VALUES (?, ?, ?)`,
    untag: `DELETE FROM ${tags} WHERE name = ? AND value = ? AND n = ?`,
  };
}

const STATEMENTS = new Map(KINDS.map((kind) => [kind, statementsFor(kind)]));

const ADD_ID = "INSERT OR IGNORE INTO other_ids VALUES (?, ?)";
const DROP_ID = "DELETE FROM other_ids WHERE key = ? AND n = ?";
const KEEP_ORIGINAL = "INSERT OR REPLACE INTO originals VALUES (:kind, :id, :tier, :record, :body)";
const DROP_ORIGINAL = "DELETE FROM originals WHERE kind = ? AND id = ?";

function serialised({ record, body }: Shown): Serialised {
  return { record: JSON.stringify(record), body: body === null ? null : JSON.stringify(body) };
}

export interface Followers {
  words: WordQueue;
  counts: Counters;
  onChange: OnChange;
}

/** Every record passes through here, so this is where secrets are masked and long fields are cut. */
export function recordWriter(sql: Sql, { words, counts, onChange }: Followers): Replace {
  return (kind, group, entries) => {
    const statements = STATEMENTS.get(kind) ?? statementsFor(kind);

    function freeNumberOn(shelf: number): number {
      return (sql.value<number | null>(statements.last, shelf, shelf + SHELF_SIZE) ?? shelf) + 1;
    }

    function insert(record: MeshRecord, json: Serialised, others: string[], was?: number): number {
      const [cells, tie] = [cellsOf(record), tieBreakOf(record)];
      const shelf = shelfOf(tie);
      const n = was !== undefined && shelfHolding(was) === shelf ? was : freeNumberOn(shelf);
      const values = [n, group, cells.level, tie, json.record, json.body, others.join(" ")];
      sql.run(statements.insert, values, [...cells.scalars.values()]);
      for (const [name, list] of cells.lists) {
        for (const value of list) sql.run(statements.tag, name, value, n);
      }
      for (const id of others) sql.run(ADD_ID, indexKeyOf(id), n);
      counts.add(kind, cells, 1);
      return n;
    }

    function remove({ n, record: json, others }: Row): MeshRecord {
      const record = stored<MeshRecord>(json);
      const cells = cellsOf(record);
      sql.run(statements.remove, n);
      for (const [name, list] of cells.lists) {
        for (const value of list) sql.run(statements.untag, name, value, n);
      }
      for (const id of others ? others.split(" ") : []) sql.run(DROP_ID, indexKeyOf(id), n);
      counts.add(kind, cells, -1);
      return record;
    }

    const old = new Map(sql.all<Row>(statements.group, group).map((row) => [row.id, row]));
    for (const entry of entries) {
      const original = { record: entry.record, body: entry.body ?? null };
      const shown = shownForm(original);
      const { record, body } = shown ?? original;
      const json = serialised({ record, body });
      const others = [...new Set(entry.otherIds)].filter((id) => id !== record.id);
      // A record keeps its id when an edit or an alias moves it to another group.
      const was = old.get(record.id) ?? sql.get<Row>(statements.one, record.id);
      old.delete(record.id);
      if (shown)
        sql.run(KEEP_ORIGINAL, {
          kind,
          id: record.id,
          tier: levelOf(record.tier),
          ...serialised(original),
        });
      else if (was) sql.run(DROP_ORIGINAL, kind, record.id);
      const isSame = was?.record === json.record && was.body === json.body;
      if (isSame && was.group === group && was.others === others.join(" ")) continue;

      const before = was ? remove(was) : null;
      const n = insert(record, json, others, was?.n);
      const texts = wordsOf(record, body);
      const readsAlike =
        before && was?.n === n && was.body === json.body && alike(wordsOf(before, body), texts);
      if (was && !readsAlike) words.remove(kind, was.n);
      if (!readsAlike) words.add(kind, n, texts);
      if (!isSame) onChange(before, record);
    }
    for (const row of old.values()) {
      words.remove(kind, row.n);
      sql.run(DROP_ORIGINAL, kind, row.id);
      onChange(remove(row), null);
    }
  };
}

function alike(left: string[], right: string[]): boolean {
  return left.every((text, place) => text === right[place]);
}
