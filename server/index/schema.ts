import { columnsOf, KINDS } from "@/lib/catalogue";
import type { Kind } from "@/lib/model/record";
import { quote } from "@/server/sql";

/** Every kind has a table of records, one of their list columns' values, and one of their words. */
export function tablesOf(kind: Kind): { records: string; tags: string; words: string } {
  return { records: quote(kind), tags: quote(`${kind}:tags`), words: quote(`${kind}:words`) };
}

export function scalarColumnsOf(kind: Kind): string[] {
  return [...columnsOf(kind)].filter(([, { type }]) => type !== "list").map(([name]) => name);
}

function ddlOf(kind: Kind): string {
  const { records, tags, words } = tablesOf(kind);
  const columns = scalarColumnsOf(kind);
  const indexes = columns
    .filter((name) => name !== "id")
    .map(
      (name) => `CREATE INDEX ${quote(`${kind}:by ${name}`)} ON ${records} (${quote(name)}, _tie);`,
    );
  return `
    CREATE TABLE ${records} (
      _n INTEGER PRIMARY KEY, _group TEXT NOT NULL, _tier INTEGER NOT NULL, _tie TEXT NOT NULL,
      ${columns.map(quote).join(", ")}, _record TEXT NOT NULL, _body TEXT, UNIQUE (id)
    );
    CREATE INDEX ${quote(`${kind}:groups`)} ON ${records} (_group);
    ${indexes.join("\n")}
    CREATE TABLE ${tags} (name TEXT, value TEXT, n INTEGER, PRIMARY KEY (name, value, n)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE ${words} USING fts5(
      title, open, guarded, content = '', contentless_delete = 1,
      tokenize = 'unicode61 remove_diacritics 2'
    );`;
}

export const SCHEMA = `
  -- "seq" counts changes. Those up to "floor" are no longer in the log.
  CREATE TABLE meta (signature TEXT, epoch TEXT, seq INTEGER, floor INTEGER, aliases TEXT);
  CREATE TABLE changes (
    seq INTEGER PRIMARY KEY, kind TEXT NOT NULL,
    before_tier INTEGER, after_tier INTEGER, before TEXT, after TEXT
  );

  -- What each source said. Facts with one anchor are derived together.
  CREATE TABLE parts (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL, path TEXT NOT NULL, tbl TEXT NOT NULL,
    folder TEXT NOT NULL, owner TEXT, stamp TEXT, read_at TEXT, UNIQUE (root, path, tbl)
  );
  CREATE TABLE facts (
    part INTEGER NOT NULL, key TEXT NOT NULL, anchor TEXT NOT NULL, fact TEXT NOT NULL,
    UNIQUE (part, key)
  );
  CREATE INDEX facts_by_anchor ON facts (anchor);

  -- A slot is one session and filename in one folder. See derive/copies.ts and derive/flag-homes.ts.
  CREATE TABLE copies (
    slot TEXT PRIMARY KEY, source TEXT NOT NULL, has_row INTEGER NOT NULL,
    session TEXT NOT NULL, fingerprint TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX copies_by_fingerprint ON copies (fingerprint);
  CREATE INDEX copies_by_source ON copies (source, has_row);
  CREATE TABLE mentions (flag TEXT, slot TEXT, PRIMARY KEY (flag, slot)) WITHOUT ROWID;
  CREATE INDEX mentions_by_slot ON mentions (slot);
  CREATE TABLE flag_homes (flag TEXT, place INTEGER, slot TEXT, PRIMARY KEY (flag, place)) WITHOUT ROWID;
  CREATE INDEX flag_homes_by_slot ON flag_homes (slot);

  ${KINDS.map(ddlOf).join("\n")}
`;
