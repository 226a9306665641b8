import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "@/server/platform/errors";
import { openSqlite, type Sqlite } from "@/server/platform/sqlite";

/**
 * Migration N takes the file from format version N to N + 1. Append new ones; never edit old ones.
 */
const MIGRATIONS = [
  `CREATE TABLE entries (
     seq INTEGER PRIMARY KEY, at TEXT NOT NULL, actor TEXT NOT NULL, event TEXT NOT NULL,
     previous TEXT NOT NULL, hash TEXT NOT NULL
   ) STRICT;
   CREATE TRIGGER entries_stay BEFORE UPDATE ON entries
     BEGIN SELECT raise(ABORT, 'the journal is append-only'); END;
   CREATE TRIGGER entries_remain BEFORE DELETE ON entries
     BEGIN SELECT raise(ABORT, 'the journal is append-only'); END;
   CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`,
  // Observed history. It is outside the hash chain, since it ages out.
  `CREATE TABLE watches (id INTEGER PRIMARY KEY, began TEXT NOT NULL, ended TEXT NOT NULL) STRICT;
   CREATE TABLE states (
     seq INTEGER PRIMARY KEY, at TEXT NOT NULL, until TEXT, kind TEXT NOT NULL, id TEXT NOT NULL,
     agent TEXT, title TEXT NOT NULL, was TEXT, state TEXT NOT NULL, witnessed INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX states_by_start ON states (at);
   CREATE INDEX states_by_end ON states (until);
   CREATE UNIQUE INDEX states_lasting ON states (kind, id) WHERE until IS NULL;`,
  // Reports from agents with no folder. They are outside the hash chain, since each heartbeat
  // replaces the one before it.
  `CREATE TABLE reports (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, sort TEXT NOT NULL, id TEXT NOT NULL,
     session TEXT NOT NULL, filename TEXT NOT NULL, text TEXT NOT NULL, stream TEXT, position INTEGER,
     UNIQUE (agent, sort, id)
   ) STRICT;
   CREATE INDEX reports_by_position ON reports (stream, position);`,
  // Rows that peers listed, and psychometric readings. They are observed history, and age out with
  // it.
  `CREATE TABLE peer_rows (
     seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, agent TEXT NOT NULL, list TEXT NOT NULL,
     key TEXT NOT NULL, text TEXT NOT NULL, seen TEXT NOT NULL, UNIQUE (peer, list, key)
   ) STRICT;
   CREATE INDEX peer_rows_by_age ON peer_rows (seen);
   CREATE TABLE trails (
     agent TEXT NOT NULL, at INTEGER NOT NULL, valence REAL, activation REAL, load REAL, reserve REAL,
     seen TEXT NOT NULL, PRIMARY KEY (agent, at)
   ) STRICT;
   CREATE INDEX trails_by_age ON trails (seen);`,
  // The model calls in transcripts, kept for when the files are gone. They are outside the hash
  // chain, since a row is replaced as its transcript grows.
  `CREATE TABLE run_totals (key TEXT PRIMARY KEY, slice TEXT NOT NULL) STRICT;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;

export function journalFileIn(dataDir: string): string {
  return join(dataDir, "journal.db");
}

/** Opens a journal, creating or migrating it. Unlike the index, it is never thrown away. */
export function openJournalFile(file: string): Sqlite {
  let db: Sqlite | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
    db = openSqlite(file);
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = FULL");
    migrate(db);
    return db;
  } catch (error) {
    db?.close();
    throw new Error(`Cannot open the journal ${file}: ${causeOf(error)}.`, { cause: error });
  }
}

function migrate(db: Sqlite): void {
  const version = (): number => Number(db.pragma("user_version", { simple: true }));
  if (version() === FORMAT_VERSION) return;
  if (version() > FORMAT_VERSION) {
    throw new Error(`it has format ${version()}, and this release reads up to ${FORMAT_VERSION}`);
  }
  db.transaction(() => {
    for (const step of MIGRATIONS.slice(version())) db.exec(step);
    db.pragma(`user_version = ${FORMAT_VERSION}`);
  }).immediate();
}
