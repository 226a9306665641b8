import { sessionFile } from "@/demo/folder/folder";
import { SCHEMA_VERSION } from "@/demo/folder/schema";
import type { WorkContext } from "@/demo/context";
import { type AgentId, hostOf } from "@/demo/story/agents";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import { isoTime, MINUTE } from "@/lib/time/moment";
import { waitingGates } from "./gates";
import { reportedBlocks } from "./sensors";

export function reportPresence(context: WorkContext, agent: AgentId): void {
  const folder = context.folder(agent);
  const timestamp = isoTime(context.now);
  const count = (rows: string): number => folder.state().number(`SELECT count(*) FROM ${rows}`);

  folder.writeJson(sessionFile(COORDINATION_SESSION, `heartbeat-${agent}.json`), {
    schema: "local-coordination/v1",
    timestamp,
    message_type: "heartbeat",
    from: { agent_id: agent, hostname: hostOf(agent) },
    payload: { status: "alive", sync_ready: true },
  });
  folder.writeJson(sessionFile(COORDINATION_SESSION, `mesh-state-${agent}.json`), {
    schema: "mesh-state/v1",
    timestamp,
    agent_id: agent,
    autonomy_budget: folder.local().all(`SELECT * FROM ${folder.tables.budget}`)[0],
    recent_actions: folder.local().all("SELECT * FROM autonomous_actions ORDER BY id DESC LIMIT 3"),
    transport: {
      total_messages: count("transport_messages"),
      unprocessed: count("transport_messages WHERE processed = 0"),
      active_gates: waitingGates(folder).length,
    },
    schedule: {
      autonomous: true,
      cron_interval_min: 1,
      last_sync: timestamp,
      next_expected: isoTime(context.now + MINUTE),
    },
    schema_version: SCHEMA_VERSION[folder.generation],
    epistemic_flags_unresolved: count("epistemic_flags WHERE resolved = 0"),
    ...reportedBlocks(agent, context.now),
  });
}

export function reportHalt(context: WorkContext, agent: AgentId): void {
  const timestamp = isoTime(context.now);
  const filename = `halt-${agent}-${timestamp.slice(0, 19).replace(/[-:]/g, "")}.json`;
  context.folder(agent).writeJson(sessionFile(COORDINATION_SESSION, filename), {
    schema: "local-coordination/v1",
    timestamp,
    message_type: "halt",
    from: { agent_id: agent },
    payload: {
      reason: "autonomy_budget_exhausted",
      action: "My budget is spent. I will do nothing more until a human resets it.",
    },
  });
}
