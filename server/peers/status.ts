import type { Runtime } from "@/lib/model/agent";
import type { Fact } from "@/server/sources/batch";
import { operationsTables } from "@/server/sources/database/operations-tables";
import { transportTables } from "@/server/sources/database/transport-tables";
import { distinguisher } from "@/server/sources/diff";
import { readPresence } from "@/server/sources/files/presence-files";
import { type Fields, isObject } from "@/server/sources/values/fields";

export interface Status {
  agent: string;
  schemaVersion: number | null;
  /** How things are now: its report, its budget and its waiting gates. */
  present: Fact[];
  /** The latest rows, and the unprocessed ones. */
  messages: Fact[];
  /** The latest model runs. */
  runs: Fact[];
  /** Rows that lack what names them. */
  leftOut: number;
}

const HEALTHY = /^(ok|healthy|nominal|up|unknown)$/i;

/** What `GET /api/status` says. Its rows are those of the agent's tables, and are read as such. */
export function readStatus(fields: Fields): Status {
  const agent = fields.text("agent_id");
  if (agent === null) throw new Error("its answer has no agent_id, so it is no agent's status");
  const runtime = runtimeOf(fields);
  let leftOut = 0;

  function read(table: string, listed: unknown[]): Fact[] {
    const mapping = [...transportTables, ...operationsTables].find(
      (each) => each.names[0] === table,
    );
    const candidates = listed.filter((row) => typeof row !== "number");
    const rows = candidates
      .filter(isObject)
      .map((row) => ({ ...fields.of(row), owner: agent, facets: [] }))
      .filter((row) => mapping?.needs.every((name) => row.raw(name) !== null));
    leftOut += candidates.length - rows.length;
    return rows.flatMap((row) => mapping?.read(row) ?? []).map(distinguisher());
  }

  const unprocessed = unprocessedOf(fields);
  const presence = fields.of({
    agent_id: agent,
    // A daemon goes on answering after its agent has stopped, so the heartbeat comes first.
    timestamp: fields.raw("heartbeat.timestamp", "collected_at"),
    hostname: fields.raw("heartbeat.from.hostname", "heartbeat.hostname"),
    schedule: fields.raw("schedule"),
    schema_version: fields.raw("schema_version"),
    transport: { unprocessed: fields.raw("totals.unprocessed") ?? unprocessed?.length },
    autonomy_budget: fields.raw("autonomy_budget", "trust_budget"),
    recent_actions: fields.raw("recent_actions"),
  });
  // What meshd calls active gates are its unprocessed requests.
  const handoffs = runtime === "meshd" ? [] : fields.list("pending_handoffs", "active_gates");
  const gates = read("pending_handoffs", handoffs).map((gate) =>
    gate.type === "record" && gate.draft.kind === "gates"
      ? { ...gate, draft: { ...gate.draft, status: gate.draft.status ?? "waiting" } }
      : gate,
  );
  const known = { complaint: complaintOf(fields), ...(runtime && { runtime }) };
  return {
    agent,
    schemaVersion: fields.number("schema_version"),
    present: [...readPresence(presence, agent, known), ...gates].map(distinguisher()),
    messages: read("transport_messages", messageRows(fields, unprocessed)),
    runs: read("deliberation_log", fields.list("recent_deliberations", "recent_spawns")),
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

/** Null if the peer does not list them. An empty list proves nothing without a database. */
function unprocessedOf(fields: Fields): unknown[] | null {
  // Go writes an empty list as null.
  const isListed = runtimeOf(fields) === "meshd" || fields.raw("unprocessed_messages") !== null;
  return isListed && hasDatabase(fields) ? fields.list("unprocessed_messages") : null;
}

/** meshd leaves `processed` out of its recent rows, and lists every unprocessed row apart. */
function messageRows(fields: Fields, unprocessed: unknown[] | null): unknown[] {
  const recent = fields.list("recent_messages");
  if (unprocessed === null) return recent;
  const keyOf = (row: unknown): string =>
    JSON.stringify(isObject(row) ? [row.session_name, row.filename] : row);
  const [waiting, shown] = [new Set(unprocessed.map(keyOf)), new Set(recent.map(keyOf))];
  return [...recent, ...unprocessed.filter((row) => !shown.has(keyOf(row)))].map((row) =>
    isObject(row) ? { processed: !waiting.has(keyOf(row)), ...row } : row,
  );
}
