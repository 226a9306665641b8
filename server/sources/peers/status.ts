import { normalisedName } from "@/lib/agents/names";
import { operatorFileNumber } from "@/lib/agents/operator-files";
import type { Runtime } from "@/lib/model/kinds/agents";
import type { PeerRow } from "@/server/journal/peer-rows";
import { type Fields, isObject } from "@/server/platform/fields";
import type { Fact } from "@/server/sources/batch";
import { operationsTables } from "@/server/sources/database/operations-tables";
import { transportTables } from "@/server/sources/database/transport-tables";
import { repeatedKeyNumberer } from "@/server/sources/diff";
import { readPresence } from "@/server/sources/files/presence-files";
import { keyOf } from "@/server/sources/values/draft";

export interface Status {
  agent: string;
  schemaVersion: number | null;
  /** The agent's current state: its report, its budget and its waiting gates. */
  present: Fact[];
  /** The latest messages, the unprocessed ones and, if the peer lists them, all from operators. */
  messages: Fact[];
  /** Whether a message that is not among `messages` is known to be off the queue. */
  othersAreProcessed: boolean;
  /** The latest model runs. */
  runs: Fact[];
  /** The raw rows behind `messages` and `runs`, for the journal to store. */
  rows: PeerRow[];
  /** How many rows were skipped because they lack the columns that identify them. */
  leftOut: number;
}

const HEALTHY = /^(ok|healthy|nominal|up|unknown)$/i;

/** Returns the recipients that are already known of the message with a key. */
type KnownRecipients = (key: string) => string[];

/** The table that the rows of each list are from. */
export const TABLES = {
  recent_messages: "transport_messages",
  recent_deliberations: "deliberation_log",
};

interface Read {
  fact: Fact;
  row: PeerRow["row"];
}

/** Reads a peer's rows, skipping any that lack a required column. `fields` gives the time zone. */
export function readRows(fields: Fields, owner: string, table: string, rows: unknown[]): Read[] {
  const mapping = [...transportTables, ...operationsTables].find(({ names }) => names[0] === table);
  const distinguish = repeatedKeyNumberer();
  return rows.filter(isObject).flatMap((row) => {
    const values = { ...fields.of(row), owner, facets: [] };
    if (!mapping?.needs.every((name) => values.raw(name) !== null)) return [];
    return [mapping.read(values)].flat().map((fact) => ({ fact: distinguish(fact), row }));
  });
}

function toKeep(list: PeerRow["list"], found: Read[]): PeerRow[] {
  return found.map(({ fact, row }) => {
    const key = (fact.type === "record" ? fact.writtenKey : undefined) ?? fact.key;
    return { list, key, row };
  });
}

/**
 * Reads the answer of `GET /api/status`. Its rows go through the same mappings as database rows.
 * `earlier` is the agent's name until now, which is kept if the answer only spells it differently.
 */
export function readStatus(
  fields: Fields,
  earlier: string | null,
  recipientsOf: KnownRecipients,
): Status {
  const written = fields.text("agent_id");
  if (written === null) throw new Error("its answer has no agent_id, so it is no agent's status");
  const agent = earlier && normalisedName(earlier) === normalisedName(written) ? earlier : written;
  const runtime = runtimeOf(fields);
  let leftOut = 0;

  const read = (table: string, listed: unknown[]): Read[] => {
    const candidates = listed.filter((row) => typeof row !== "number");
    const found = readRows(fields, agent, table, candidates);
    leftOut += candidates.length - new Set(found.map(({ row }) => row)).size;
    return found;
  };

  const unprocessed = unprocessedOf(fields);
  // agentd calls itself autonomous only if the crontab runs the sync script, which it replaces.
  const hasSchedule = runtime !== "agentd" || fields.flag("schedule.autonomous") !== false;
  const presence = fields.of({
    agent_id: agent,
    // Prefer the heartbeat's time, since a daemon goes on answering after its agent has stopped.
    timestamp: fields.raw("heartbeat.timestamp", "collected_at"),
    hostname: fields.raw("heartbeat.from.hostname", "heartbeat.hostname"),
    schedule: hasSchedule ? fields.raw("schedule") : null,
    schema_version: fields.raw("schema_version"),
    transport: { unprocessed: fields.raw("totals.unprocessed") ?? unprocessed?.length },
    autonomy_budget: fields.raw("autonomy_budget", "trust_budget"),
    recent_actions: fields.raw("recent_actions"),
  });
  // meshd's `active_gates` are really its unprocessed requests, so they are not read as gates.
  const handoffs = runtime === "meshd" ? [] : fields.list("pending_handoffs", "active_gates");
  const gates = read("pending_handoffs", handoffs).map(({ fact: gate }) =>
    gate.type === "record" && gate.draft.kind === "gates"
      ? { ...gate, draft: { ...gate.draft, status: gate.draft.status ?? "waiting" } }
      : gate,
  );
  const known = { complaint: complaintOf(fields), ...(runtime && { runtime }) };
  const rows = messageRows(fields, unprocessed, agent === earlier ? recipientsOf : () => []);
  const messages = read(TABLES.recent_messages, rows);
  const runs = read(
    TABLES.recent_deliberations,
    fields.list("recent_deliberations", "recent_spawns"),
  );
  return {
    agent,
    schemaVersion: fields.number("schema_version"),
    present: [...readPresence(presence, agent, known), ...gates].map(repeatedKeyNumberer()),
    messages: messages.map(({ fact }) => fact),
    // With no message at all, meshd may have failed to read its database.
    othersAreProcessed: runtime === "meshd" && unprocessed !== null && messages.length > 0,
    runs: runs.map(({ fact }) => fact),
    rows: [...toKeep("recent_messages", messages), ...toKeep("recent_deliberations", runs)],
    leftOut,
  };
}

/** The Python status server answers as agentd does, but without `entity_type`. */
function runtimeOf(fields: Fields): Runtime | null {
  if (fields.raw("entity_type") !== null) return "agentd";
  const isMeshd = fields.raw("totals") === null && fields.raw("health", "db_available") !== null;
  return isMeshd ? "meshd" : null;
}

function complaintOf(fields: Fields): string | null {
  const health = fields.text("health");
  if (health !== null && !HEALTHY.test(health)) return `It reports its health as "${health}".`;
  return hasDatabase(fields) ? null : "It reports that it cannot read its database.";
}

function hasDatabase(fields: Fields): boolean {
  return fields.flag("db_available", "db_exists") !== false;
}

/** Returns the unprocessed messages, or null if the peer does not list them or could not. */
function unprocessedOf(fields: Fields): unknown[] | null {
  const rows = fields.list("unprocessed_messages");
  // When a query fails, meshd gives an empty list, which Go may write as null. Its `active_gates`
  // are some of the same messages, from another query.
  const isListed =
    runtimeOf(fields) === "meshd"
      ? rows.length > 0 || fields.list("active_gates").length === 0
      : fields.raw("unprocessed_messages") !== null;
  return isListed && hasDatabase(fields) ? rows : null;
}

/**
 * agentd also lists every row by session. Those from operators show which filenames are taken. It
 * would drop a new row with such a name, and still answer that it wrote one.
 */
function operatorRowsOf(fields: Fields): unknown[] {
  const sessions = fields.raw("session_messages");
  return (isObject(sessions) ? Object.values(sessions).flat() : []).filter(
    (row) => operatorFileNumber(fields.of(row).text("filename") ?? "") > 0,
  );
}

/**
 * Merges the peer's lists of rows, and fills in what meshd leaves out: `processed`, and the
 * recipients of a message that it lists only as unprocessed.
 */
function messageRows(
  fields: Fields,
  unprocessed: unknown[] | null,
  recipientsOf: KnownRecipients,
): unknown[] {
  function keyOfRow(row: unknown): string {
    const { text } = fields.of(row);
    return keyOf(text("session_name"), text("filename"));
  }
  function merged(first: unknown[], more: unknown[]): unknown[] {
    const keys = new Set(first.map(keyOfRow));
    return [...first, ...more.filter((row) => !keys.has(keyOfRow(row)))];
  }
  const listed = merged(fields.list("recent_messages"), operatorRowsOf(fields));
  if (unprocessed === null) return listed;
  const waiting = new Set(unprocessed.map(keyOfRow));
  const addressed = unprocessed.map((row) =>
    isObject(row) ? { to_agent: recipientsOf(keyOfRow(row)), ...row } : row,
  );
  return merged(listed, addressed).map((row) =>
    isObject(row) ? { processed: !waiting.has(keyOfRow(row)), ...row } : row,
  );
}
