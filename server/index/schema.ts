import { perKind } from "@/lib/model/per-kind";
import { type Kind, KINDS } from "@/lib/model/record";
import { quote } from "@/server/platform/sql";
import { indexedColumnsOf, scalarColumnsOf } from "./columns";
import { rollupsOf } from "./rollups";
import { storedColumnsOf } from "./row";

export const tablesOf = perKind((kind) => ({
  records: quote(kind),
  /** The table of the values in the records' list columns. */
  tags: quote(`${kind}:tags`),
  words: quote(`${kind}:words`),
  vocabulary: quote(`${kind}:vocabulary`),
}));

/** The `_group` of such a record is the row number of its message, if it has one. */
export function belongsToMessage(kind: Kind): kind is "claims" | "flags" {
  return kind === "claims" || kind === "flags";
}

const SET = "IS NOT NULL";
const TRUE = "= 1";
const BY_MESSAGE = { id: false, messageId: false, session: false, at: false } as const;

/**
 * Exceptions to the rule that every column has a full index, for kinds with millions of rows. A
 * condition gives a partial index of the rare values, since the common value is found quickly
 * without one. `false` means no index: row numbers replace `at`, and the message's indexes replace
 * the rest.
 */
const INDEX_EXCEPTIONS: Partial<Record<Kind, Record<string, string | false>>> = {
  messages: {
    at: false,
    parentThread: SET,
    asks: SET,
    signature: SET,
    consensus: TRUE,
    caveated: TRUE,
  },
  claims: { ...BY_MESSAGE, verifiedAt: SET, caveated: TRUE, refuted: TRUE, closed: TRUE },
  runs: { sessionId: SET, model: SET, costUsd: SET, changedNothing: TRUE },
  flags: { ...BY_MESSAGE, resolvedAt: SET, caveated: TRUE },
};

export function hasIndex(kind: Kind, column: string): boolean {
  return INDEX_EXCEPTIONS[kind]?.[column] !== false;
}

function indexOf(kind: Kind, name: string): string[] {
  const condition = name === "dateOnly" ? TRUE : INDEX_EXCEPTIONS[kind]?.[name];
  const index = `${quote(`${kind}:by ${name}`)} ON ${tablesOf(kind).records} (${quote(name)})`;
  const where = condition ? `WHERE ${quote(name)} ${condition}` : "";
  const unique = name === "id" ? "UNIQUE" : "";
  return condition === false ? [] : [`CREATE ${unique} INDEX IF NOT EXISTS ${index} ${where};`];
}

/**
 * The columns whose indexes are built after first indexing, which is several times faster. Only
 * lists use these indexes.
 */
const LATE: Partial<Record<Kind, string[]>> = {
  messages: ["type", "urgency", "taskState", "processed", "processedAt", "setl", "turn"],
  claims: ["agent", "confidence", "verified", "closed"],
  flags: ["agent", "resolved"],
};

export const LATE_INDEXES = KINDS.flatMap((kind) =>
  (LATE[kind] ?? []).flatMap((name) => indexOf(kind, name)),
);

function ddlOf(kind: Kind): string {
  const { records, tags, words, vocabulary } = tablesOf(kind);
  const columns = storedColumnsOf(kind);
  // Without a type, a number from JavaScript would take eight bytes in every row and index.
  function defined(name: string): string {
    const type = indexedColumnsOf(kind).get(name) ?? columns.find((each) => each.name === name);
    return /number|boolean/.test(type?.type ?? "") ? `${quote(name)} NUMERIC` : quote(name);
  }
  const indexes = ["_group", ...scalarColumnsOf(kind)]
    .filter((name) => !LATE[kind]?.includes(name))
    .flatMap((name) => indexOf(kind, name));
  const tie = kind === "messages" ? "printf(' %06d ', turn), legacyId" : "' 000000 ', id";
  const rollups = rollupsOf(kind).map(
    ({ table, columns: names }, place) => `
      CREATE TABLE ${table} (${names.map(defined).join()}, _tier INTEGER, count INTEGER);
      CREATE INDEX ${quote(`${kind}:count ${place}`)} ON ${table} (${names.map(quote).join()}, _tier);`,
  );
  return `
    CREATE TABLE ${records} (
      _n INTEGER PRIMARY KEY, _group ${belongsToMessage(kind) ? "INTEGER" : "TEXT"} NOT NULL,
      _tier INTEGER NOT NULL, _part INTEGER, _others TEXT, _lacks_thread INTEGER,
      ${columns.map(({ name }) => defined(name)).join(", ")}, _exact TEXT, _body TEXT,
      _tie AS (concat(at, ${tie}))
    );
    ${[...indexes, ...rollups].join("\n")}
    CREATE TABLE ${tags} (name TEXT, value TEXT, n INTEGER, PRIMARY KEY (name, value, n)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE ${words} USING fts5(
      open_title, open, guarded_title, guarded, content = '', contentless_delete = 1,
      tokenize = 'unicode61 remove_diacritics 2'
    );
    CREATE VIRTUAL TABLE ${vocabulary} USING fts5vocab(${words}, instance);`;
}

/**
 * Enlarges FTS5's buffer, so that a large transaction writes one segment and less merging is
 * needed.
 */
function searchSettingsOf(kind: Kind): string {
  const { words } = tablesOf(kind);
  return `INSERT INTO ${words} (${words}, rank) VALUES ('hashsize', ${16 * 2 ** 20});`;
}

/** Matches the messages that can open or close a request, which are few in a long session. */
export const AFFECTS_REQUESTS = `(asks IS NOT NULL OR consensus = 1 OR "from" = 'human')`;

export const SCHEMA = `
  -- "seq" counts changes. Those up to "floor" are no longer in the log.
  -- "filled" is set once every source has been read once.
  CREATE TABLE meta (
    signature TEXT, epoch TEXT, seq INTEGER, floor INTEGER, aliases TEXT, filled INTEGER,
    timezone TEXT
  );
  -- For each kind, the value of meta.seq after the last commit that changed it.
  CREATE TABLE versions (kind TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE changes (
    seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, running_size INTEGER NOT NULL,
    before_tier INTEGER, after_tier INTEGER, before TEXT, after TEXT
  );

  -- What each source said. Facts with the same group key are derived together.
  CREATE TABLE parts (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL, path TEXT NOT NULL, tbl TEXT NOT NULL,
    folder TEXT NOT NULL, owner TEXT, stamp TEXT, read_at TEXT, UNIQUE (root, path, tbl)
  );
  CREATE TABLE facts (
    part INTEGER NOT NULL, key TEXT NOT NULL, group_key TEXT NOT NULL, fact TEXT NOT NULL, deflated BLOB,
    UNIQUE (part, key)
  );
  CREATE INDEX facts_by_group_key ON facts (group_key);
  -- Group keys that are still to be derived, because there were too many for one transaction.
  CREATE TABLE postponed (group_key TEXT PRIMARY KEY) WITHOUT ROWID;

  -- See other-ids.ts.
  CREATE TABLE other_ids (key INTEGER, n INTEGER, PRIMARY KEY (key, n)) WITHOUT ROWID;
  -- The few records that were masked or cut, as they were before. See shown-form.ts.
  CREATE TABLE originals (kind TEXT, id TEXT, tier INTEGER, record TEXT, body TEXT, PRIMARY KEY (kind, id));

  -- A location is one session and filename in one folder. See derive/copies.ts and
  -- derive/flag-messages.ts.
  CREATE TABLE copies (
    id INTEGER PRIMARY KEY, location TEXT NOT NULL UNIQUE, source TEXT NOT NULL, has_row INTEGER NOT NULL,
    session TEXT NOT NULL, fingerprint TEXT NOT NULL, name TEXT NOT NULL, owner TEXT NOT NULL
  );
  CREATE INDEX copies_by_name ON copies (name);
  CREATE INDEX copies_by_fingerprint ON copies (fingerprint);
  CREATE INDEX copies_by_source ON copies (source, has_row);
  -- The group keys of the flags and claims that each copy's file states.
  CREATE TABLE mentions (group_key TEXT, copy INTEGER, PRIMARY KEY (group_key, copy)) WITHOUT ROWID;
  CREATE INDEX mentions_by_copy ON mentions (copy);
  CREATE TABLE flag_messages (flag TEXT, place INTEGER, location TEXT, PRIMARY KEY (flag, place)) WITHOUT ROWID;
  CREATE INDEX flag_messages_by_location ON flag_messages (location);

  -- See derive/runs.ts. A fork has copies of its parent's calls, and only one copy "counts".
  CREATE TABLE model_calls (
    run TEXT, id TEXT, precedence TEXT NOT NULL, counts INTEGER, agent TEXT, model TEXT, prompt INTEGER, at INTEGER,
    input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost REAL
  );
  CREATE INDEX model_calls_by_run ON model_calls (run);
  CREATE INDEX model_calls_by_id ON model_calls (id);
  CREATE INDEX model_calls_by_agent ON model_calls (agent, at);
  -- The start of each prompt, which the column model_calls.prompt refers to.
  CREATE TABLE prompts (id INTEGER PRIMARY KEY, run TEXT, text TEXT);
  CREATE INDEX prompts_by_run ON prompts (run);
  CREATE TABLE tool_calls (
    run TEXT, id TEXT, agent TEXT, at INTEGER, tool TEXT, target TEXT, state TEXT, duration INTEGER,
    unseen INTEGER, UNIQUE (run, id)
  );
  CREATE INDEX tool_calls_by_time ON tool_calls (at);
  CREATE INDEX tool_calls_by_agent ON tool_calls (agent, at);
  CREATE TABLE tool_writes (run TEXT, id TEXT, name TEXT, PRIMARY KEY (run, id, name)) WITHOUT ROWID;
  CREATE INDEX tool_writes_by_name ON tool_writes (name);
  -- The rows of agents' databases that are shown as a part of a run with a transcript.
  CREATE TABLE joined_rows (group_key TEXT PRIMARY KEY, run TEXT NOT NULL UNIQUE, gap INTEGER);

  ${KINDS.map(ddlOf).join("\n")}
  ${KINDS.map(searchSettingsOf).join("\n")}
  -- See compact/records.ts.
  CREATE INDEX message_tables ON parts (root) WHERE tbl = 'transport_messages';
  CREATE INDEX compact_messages ON messages (_part, filename, claimCount, flagCount) WHERE _part NOT NULL;
  CREATE INDEX unattached_claims ON claims (id) WHERE messageId IS NULL;
  CREATE INDEX unattached_flags ON flags (id) WHERE messageId IS NULL;
  CREATE INDEX notable_messages ON messages (session) WHERE ${AFFECTS_REQUESTS};
  CREATE INDEX signed_messages ON messages (verdictId) WHERE verdictId NOT NULL;
  CREATE INDEX awaited ON followups (agent) WHERE waiting;
  CREATE INDEX runs_by_activity ON runs (agent, lastAt) WHERE sessionId NOT NULL;
  CREATE INDEX runs_with_rows ON runs (agent) WHERE joined IS NOT 0;
  CREATE INDEX halts ON messages ("from", at) WHERE type = 'halt';
  CREATE INDEX debt_by_size ON "flags:count by session, resolved" (resolved, count, session);
`;
