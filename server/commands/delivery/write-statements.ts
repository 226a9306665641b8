import { groupBy } from "@/lib/data/groups";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { counted } from "@/lib/text/words";
import type { DatabaseWrite } from "@/server/journal/delivery";
import { asTriage, rowDigest } from "@/server/journal/triage-rows";
import { codeOf } from "@/server/platform/errors";
import { maskSecrets } from "@/server/platform/secrets/mask";
import { quote } from "@/server/platform/sql";
import { keyInPlaceOfRowid, type Sqlite } from "@/server/platform/sqlite";

/**
 * The error of a row whose filename is in use. agentd's schema allows a name in one session only.
 */
export const FILENAME_TAKEN = "another row has its filename";

export function noTable(table: string): string {
  return `it has no table ${table}`;
}

/** The outcome of a write that stopped an agent which was awake. */
export const PUT_TO_SLEEP = "set its sleep_mode to 1";

/** The outcome of a reset that could not record its time. */
export const RESET_WITHOUT_TIME = "updated its budget, which has no last_audit";

type Write<Type> = Extract<DatabaseWrite, { type: Type }>;

/** Changes the database, and says what it did. */
type Step = () => string;

/** Does all the reading that a write needs, and returns the part that needs the lock. */
export function prepareWrite(db: Sqlite, write: DatabaseWrite): Step {
  switch (write.type) {
    case "message":
      return insertMessage(db, write);
    case "budget":
      return updateBudget(db, write);
    case "sleep":
      return setSleepMode(db, write);
    case "triage":
    case "flag":
    case "claim":
      return prepareTriage(db, asTriage(write));
  }
}

/** A flag's text as the index holds it. */
function asShown(text: unknown): string {
  return cutTo(maskSecrets(String(text).trim()), LONGEST.prose);
}

function columnNamesIn(db: Sqlite, table: string): unknown[] {
  return db.prepare("SELECT lower(name) FROM pragma_table_info(?)").pluck().all(table);
}

/**
 * Where flags and claims are in an agent's database. `content` joins the columns that say which
 * record a row is. `rows` is a query, without its SELECT, that finds rows by a list of filenames.
 */
const TRIAGED = {
  flags: {
    table: "epistemic_flags",
    set: { resolved: ":done", resolved_at: ":at" },
    content: "concat(source, ' ', flag_text)",
    rows: `source, flag_text, NULL FROM epistemic_flags
      WHERE source IN (SELECT value FROM json_each(?))`,
  },
  claims: {
    table: "claims",
    set: { verified: ":done", verified_at: ":at", verification_note: ":note" },
    content: "concat(transport_msg, ' ', claim_id)",
    rows: `filename, claim_id, session_name
      FROM claims JOIN transport_messages m ON m.id = transport_msg
      WHERE filename IN (SELECT value FROM json_each(?))`,
  },
};

/** Rows with the same filename and digest are updated only if the triage covers all of them. */
function prepareTriage(db: Sqlite, { kind, changes }: Write<"triage">): Step {
  const { table, set, content, rows: selection } = TRIAGED[kind];
  const primaryKey = keyInPlaceOfRowid(db, table).map(quote);
  // A row is found again by its key, and by its content in case the agent has reused that key. The
  // content goes as hexadecimal, since text that is not UTF-8 changes when it is read.
  const locators = [
    ...(primaryKey.length > 0 ? primaryKey : ["_rowid_"]).map((column) => `${table}.${column}`),
    `hex(${content})`,
  ];
  const filenames = changes.flatMap(({ rows }) => rows.map(([filename]) => filename));
  // A rowid of 2^53 or more would be rounded as a number, and so name another row.
  const query = db
    .prepare<[string], unknown[]>(`SELECT ${locators.join()}, ${selection}`)
    .safeIntegers();
  const found = groupBy(query.raw().all(JSON.stringify(filenames)), (row) => {
    const [filename, identity, session] = row.slice(locators.length);
    const digest =
      kind === "flags"
        ? rowDigest(asShown(identity))
        : rowDigest(String(session), String(identity).trim());
    return [filename, digest].join();
  });
  let ambiguous = 0;
  const updates = changes.flatMap(({ done, at, note, rows }) =>
    [...groupBy(rows, (row) => row.join())].flatMap(([key, asked]) => {
      const matching = found.get(key) ?? [];
      if (matching.length <= asked.length)
        return matching.map((row) => [
          row.slice(0, locators.length),
          { done: Number(done), at, note },
        ]);
      ambiguous += matching.length;
      return [];
    }),
  );
  const update = prepareUpdate(db, table, set, locators.map((each) => `${each} = ?`).join(" AND "));
  const skipped = ambiguous > 0 ? `, and left alone ${ambiguous} that cannot be told apart` : "";
  return () => {
    if (!updates.every((params) => update(...params)))
      throw new Error("its rows changed meanwhile");
    return `updated ${counted(updates.length, "row")}${skipped}`;
  };
}

/** Returns the values whose columns the table has, since agents' schemas differ. */
function inColumnsOf<T>(db: Sqlite, table: string, values: Record<string, T>): [string, T][] {
  const columns = columnNamesIn(db, table);
  if (columns.length === 0) throw new Error(noTable(table));
  return Object.entries(values).filter(([name]) => columns.includes(name));
}

function insertMessage(db: Sqlite, { values }: Write<"message">): Step {
  const row = inColumnsOf(db, "transport_messages", values);
  const names = row.map(([name]) => name);
  const insert = db.prepare(`
    INSERT INTO transport_messages (${names.map(quote).join()})
    SELECT ${names.map((name) => `:${name}`).join()} WHERE NOT EXISTS (
      SELECT 1 FROM transport_messages WHERE session_name = :session_name AND filename = :filename)`);
  return () => {
    try {
      return insert.run(values).changes > 0 ? "inserted its row" : "found its row";
    } catch (error) {
      const isTaken =
        codeOf(error) === "SQLITE_CONSTRAINT_UNIQUE" && /filename/.test(String(error));
      throw isTaken ? new Error(FILENAME_TAKEN) : error;
    }
  };
}

/** Returns the function that runs the update, and says whether it changed a row. */
function prepareUpdate(
  db: Sqlite,
  table: string,
  set: Record<string, string>,
  where: string,
): (...params: object[]) => boolean {
  const assignments = inColumnsOf(db, table, set).map(
    ([name, value]) => `${quote(name)} = ${value}`,
  );
  const update = db.prepare(`UPDATE ${quote(table)} SET ${assignments.join()} WHERE ${where}`);
  return (...params) => update.run(...params).changes > 0;
}

/**
 * The condition that picks an agent's budget row by `:names`. Null if the table has no such row.
 */
function budgetRowOf(db: Sqlite, table: string, names: string): string | null {
  // A table with no `agent_id` holds only its own agent's budget.
  const named = inColumnsOf(db, table, { agent_id: true }).length > 0;
  const row = named ? "lower(agent_id) IN (SELECT lower(value) FROM json_each(:names))" : "1";
  return db.prepare(`SELECT 1 FROM ${quote(table)} WHERE ${row}`).get({ names }) ? row : null;
}

/** Leaves `updated_at` unchanged, since a later time would be read as the end of a halt. */
function setSleepMode(db: Sqlite, { agentNames, asleep }: Write<"sleep">): Step {
  const table = "autonomy_budget";
  const names = JSON.stringify(agentNames);
  const row = columnNamesIn(db, table).includes("sleep_mode") && budgetRowOf(db, table, names);
  if (!row) return () => "found no sleep_mode to set";
  const value = Number(asleep);
  const where = `${row} AND coalesce(sleep_mode, 0) != ${value}`;
  const update = prepareUpdate(db, table, { sleep_mode: String(value) }, where);
  return () => {
    if (!update({ names })) return `found its sleep_mode at ${value} already`;
    return asleep ? PUT_TO_SLEEP : "set its sleep_mode back to 0";
  };
}

function updateBudget(db: Sqlite, write: Write<"budget">): Step {
  const { table, change, at } = write;
  const names = JSON.stringify(write.agentNames);
  const row = budgetRowOf(db, table, names);
  if (row === null) throw new Error(`its table ${table} has no row for this agent`);
  const isReset = change.action === "reset";
  const audited = columnNamesIn(db, table).includes("last_audit");
  // A reset that is repeated after a crash must not erase what the agent spent in between.
  const once = isReset && audited ? "last_audit IS NOT :at" : "1";
  const set = { ...BUDGET_CHANGES[write.form][change.action], updated_at: ":at" };
  const update = prepareUpdate(db, table, set, `${row} AND ${once}`);
  const outcome = isReset && !audited ? RESET_WITHOUT_TIME : "updated its budget";
  return () => (update({ ...change, at, names }) ? outcome : "found it done");
}

const AUDITED = { consecutive_blocks: "0", last_audit: ":at" };

/**
 * A cutoff of 0 means unlimited, so an agent that has spent 0 cannot be halted by lowering its
 * cutoff. A halt sets both to 1, and the release subtracts that 1 again, even if a cycle that was
 * under way has added its cost since.
 */
const BUDGET_CHANGES = {
  spent: {
    reset: { budget_spent: "0", budget_cutoff: "coalesce(:cutoff, budget_cutoff)", ...AUDITED },
    cutoff: { budget_cutoff: ":cutoff" },
    halt: { budget_spent: "max(budget_spent, 1)", budget_cutoff: "max(budget_spent, 1)" },
    release: {
      budget_cutoff: ":cutoff",
      budget_spent: "iif(:spent = 0 AND budget_cutoff = 1, max(budget_spent - 1, 0), budget_spent)",
    },
  },
  remaining: {
    reset: { budget_current: "budget_max", ...AUDITED },
    cutoff: { budget_max: ":cutoff", budget_current: ":cutoff - (budget_max - budget_current)" },
    halt: { budget_current: "0" },
    release: { budget_current: "iif(budget_current > 0, budget_current, :cutoff - :spent)" },
  },
};
