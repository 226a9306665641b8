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
  /** The latest rows only. */
  messages: Fact[];
  /** Rows that lack what names them. */
  leftOut: number;
}

/** What `GET /api/status` says. Its rows are those of the agent's tables, and are read as such. */
export function readStatus(fields: Fields): Status {
  const agent = fields.text("agent_id");
  if (agent === null) throw new Error("its answer has no agent_id, so it is no agent's status");
  let leftOut = 0;

  function rowsOf(table: string, ...names: string[]): Fact[] {
    const mapping = [...transportTables, ...operationsTables].find(
      (each) => each.names[0] === table,
    );
    const listed = fields.list(...names).filter((row) => typeof row !== "number");
    const rows = listed
      .filter(isObject)
      .map((row) => ({ ...fields.of(row), owner: agent, facets: [] }))
      .filter((row) => mapping?.needs.every((name) => row.raw(name) !== null));
    leftOut += listed.length - rows.length;
    return rows.flatMap((row) => mapping?.read(row) ?? []).map(distinguisher());
  }

  const presence = fields.of({
    agent_id: agent,
    // A daemon goes on answering after its agent has stopped, so the heartbeat comes first.
    timestamp: fields.raw("heartbeat.timestamp", "collected_at"),
    hostname: fields.raw("heartbeat.from.hostname", "heartbeat.hostname"),
    schedule: fields.raw("schedule"),
    schema_version: fields.raw("schema_version"),
    transport: { unprocessed: fields.raw("totals.unprocessed") },
    autonomy_budget: fields.raw("autonomy_budget", "trust_budget"),
    recent_actions: fields.raw("recent_actions"),
  });
  const gates = rowsOf("pending_handoffs", "pending_handoffs", "active_gates").map((gate) =>
    gate.type === "record" && gate.draft.kind === "gates"
      ? { ...gate, draft: { ...gate.draft, status: gate.draft.status ?? "waiting" } }
      : gate,
  );
  return {
    agent,
    schemaVersion: fields.number("schema_version"),
    present: [...readPresence(presence, agent), ...gates].map(distinguisher()),
    messages: rowsOf("transport_messages", "recent_messages"),
    leftOut,
  };
}
