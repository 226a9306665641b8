import { cutTo, LONGEST } from "@/lib/text/cut";
import type { DatabaseWrite } from "@/server/journal/delivery";
import { maskSecrets } from "@/server/secrets/mask";
import { quote } from "@/server/sql";
import { openSqlite, type Sqlite } from "@/server/sqlite";

const BUSY_TIMEOUT_MS = 2000;

/** Carries out a write, and resolves to what it did, in words. */
export type Scribe = (database: string, write: DatabaseWrite) => Promise<string>;

type Values = Record<string, string | number | null>;
type Write<Type> = Extract<DatabaseWrite, { type: Type }>;

/** One short transaction, and the file is closed again. It never creates a database. */
export function writeToDatabase(
  file: string,
  write: DatabaseWrite,
  timeout = BUSY_TIMEOUT_MS,
): string {
  const db = openSqlite(file, { fileMustExist: true, timeout });
  try {
    db.pragma("synchronous = FULL");
    return db.transaction(() => perform(db, write)).immediate();
  } finally {
    db.close();
  }
}

function perform(db: Sqlite, write: DatabaseWrite): string {
  switch (write.type) {
    case "message":
      return insertMessage(db, write.values);
    case "budget":
      return changeBudget(db, write);
    case "flag": {
      // The journal has the flag's text as it was shown, which may be masked or cut.
      db.function("as_shown", (text: unknown) => cutTo(maskSecrets(String(text)), LONGEST.prose));
      const where = `source IN (SELECT value FROM json_each(:sources))
        AND :text IN (trim(flag_text), as_shown(trim(flag_text)))`;
      const params = { ...write, sources: JSON.stringify(write.sources) };
      return updateOne(db, "epistemic_flags", { resolved: "1", resolved_at: ":at" }, where, params);
    }
    case "claim": {
      const set = { verified: "1", verified_at: ":at", verification_note: ":note" };
      const where = `claim_id = :key AND transport_msg IN (
        SELECT id FROM transport_messages
        WHERE session_name = :session AND filename IN (SELECT value FROM json_each(:filenames)))`;
      return updateOne(db, "claims", set, where, {
        ...write,
        filenames: JSON.stringify(write.filenames),
      });
    }
  }
}

/** Schemas differ, so only the columns that the table has are written. */
function present<T>(db: Sqlite, table: string, values: Record<string, T>): [string, T][] {
  const columns = db.prepare("SELECT lower(name) FROM pragma_table_info(?)").pluck().all(table);
  if (columns.length === 0) throw new Error(`it has no table ${table}`);
  return Object.entries(values).filter(([name]) => columns.includes(name));
}

function insertMessage(db: Sqlite, values: Values): string {
  const row = present(db, "transport_messages", values);
  const exists = "SELECT 1 FROM transport_messages WHERE session_name = ? AND filename = ?";
  if (db.prepare(exists).get(values.session_name, values.filename)) return "found its row";
  const names = row.map(([name]) => quote(name)).join();
  db.prepare(`INSERT INTO transport_messages (${names}) VALUES (${row.map(() => "?").join()})`).run(
    row.map(([, value]) => value),
  );
  return "inserted its row";
}

function update(
  db: Sqlite,
  table: string,
  set: Record<string, string>,
  where: string,
  params: object,
): number {
  const assignments = present(db, table, set).map(([name, value]) => `${quote(name)} = ${value}`);
  return db.prepare(`UPDATE ${quote(table)} SET ${assignments.join()} WHERE ${where}`).run(params)
    .changes;
}

/** Where rows cannot be told apart, none is touched: the journal still has the operator's word. */
function updateOne(
  db: Sqlite,
  table: string,
  set: Record<string, string>,
  where: string,
  params: object,
): string {
  const rows = db
    .prepare(`SELECT count(*) FROM ${quote(table)} WHERE ${where}`)
    .pluck()
    .get(params);
  if (rows !== 1) return `left the database alone, since ${Number(rows)} rows match`;
  update(db, table, set, where, params);
  return "updated its row";
}

function changeBudget(db: Sqlite, write: Write<"budget">): string {
  const { table, change, at } = write;
  const params = { ...change, at, names: JSON.stringify(write.agentNames) };
  const audited = present(db, table, { last_audit: true }).length > 0;
  // A table with no `agent_id` holds only its own agent's budget.
  const named = present(db, table, { agent_id: true }).length > 0;
  const row = named ? "lower(agent_id) IN (SELECT lower(value) FROM json_each(:names))" : "1";
  if (!db.prepare(`SELECT 1 FROM ${quote(table)} WHERE ${row}`).get(params)) {
    throw new Error(`its table ${table} has no row for this agent`);
  }
  // A reset that is repeated after a crash must not forgive what was spent in between.
  const once = change.action === "reset" && audited ? "last_audit IS NOT :at" : "1";
  const set = { ...BUDGET_CHANGES[write.form][change.action], updated_at: ":at" };
  return update(db, table, set, `${row} AND ${once}`, params) > 0
    ? "updated its budget"
    : "found it done";
}

const AUDITED = { consecutive_blocks: "0", last_audit: ":at" };

/** An unlimited budget that has spent nothing halts only as 1 of 1, so that 1 is lent and taken back. */
const BUDGET_CHANGES = {
  spent: {
    reset: { budget_spent: "0", budget_cutoff: "coalesce(:cutoff, budget_cutoff)", ...AUDITED },
    cutoff: { budget_cutoff: ":cutoff" },
    halt: { budget_spent: "max(budget_spent, 1)", budget_cutoff: "max(budget_spent, 1)" },
    release: {
      budget_cutoff: ":cutoff",
      budget_spent: "iif(:spent = 0 AND budget_spent = 1, 0, budget_spent)",
    },
  },
  remaining: {
    reset: { budget_current: "budget_max", ...AUDITED },
    cutoff: { budget_max: ":cutoff", budget_current: ":cutoff - (budget_max - budget_current)" },
    halt: { budget_current: "0" },
    release: { budget_current: "iif(budget_current > 0, budget_current, :cutoff - :spent)" },
  },
};
