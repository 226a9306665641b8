import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import type { Runtime } from "@/lib/model/kinds/agents";
import { stored } from "@/server/platform/sql";
import { AGENT_SCHEMA, type AgentFolder, createAgent } from "./agent-folder";

/** Imitates an agent's runtime: when it runs, and which messages it skips. */
export interface StandIn extends AgentFolder {
  /** Gives it one chance to work. Returns the subjects of the messages that its model read. */
  cycle: () => string[];
  /** Writes the report that this runtime writes. */
  report: (at?: Date) => void;
}

interface Row {
  id: number;
  session_name: string;
  filename: string;
  message_type: string;
  subject: string;
  ack_required: number | null;
}

const TABLES = `
  ALTER TABLE autonomy_budget ADD sleep_mode INTEGER NOT NULL DEFAULT 1;
  CREATE TABLE autonomous_actions (agent_id TEXT, action_type TEXT, description TEXT, created_at TEXT);
  CREATE TABLE deliberation_log (agent_id TEXT, event_id TEXT, status TEXT, started_at TEXT);`;

const NEVER_SKIPPED = ["request", "proposal", "review", "command-request", "session-close"];

export function standIn(runtime: Runtime, parent: string, id: string, runDir: string): StandIn {
  const unique =
    runtime === "agentd" ? "CREATE UNIQUE INDEX names ON transport_messages (filename);" : "";
  const agent = createAgent(parent, id, AGENT_SCHEMA + TABLES + unique);
  // The script ignores sleep_mode, so its agents run with the default of 1.
  agent.insert("autonomy_budget", { agent_id: id, sleep_mode: Number(runtime === "script") });
  const seenFiles = new Set<string>();

  const has = (sql: string): boolean => agent.query(sql).length > 0;
  const inRunDir = (name: string): boolean => existsSync(join(runDir, name));
  const isAsleep = (): boolean => has("SELECT 1 FROM autonomy_budget WHERE sleep_mode = 1");
  const canPay = (cost: number): boolean =>
    has(
      `SELECT 1 FROM autonomy_budget WHERE budget_cutoff = 0 OR budget_spent + ${cost} <= budget_cutoff`,
    );

  function report(at = new Date()): void {
    const write = (name: string, content: object): string =>
      agent.write(`transport/sessions/${COORDINATION_SESSION}/${name}-${id}.json`, content);
    const timestamp = at.toISOString();
    if (runtime === "meshd") write("mesh-state", { timestamp, agent_id: id, activation: 0.1 });
    if (runtime === "script")
      write("mesh-state", { timestamp, agent_id: id, schedule: { cron_interval_min: 5 } });
    if (runtime === "agentd") {
      write("heartbeat", {
        timestamp: timestamp.replace(/\.\d+Z$/, "+0000"),
        from: { agent_id: id, capabilities: [] },
        payload: { sync_ready: true },
      });
    }
  }

  /** Takes every waiting row off the queue, and runs the model on those that it does not skip. */
  function processQueue(cost: number, skips: (row: Row) => boolean): string[] {
    const rows = stored<Row[]>(
      JSON.stringify(
        agent.query("SELECT * FROM transport_messages WHERE NOT processed ORDER BY id"),
      ),
    );
    const read = rows.filter((row) => !skips(row));
    agent.exec(
      "UPDATE transport_messages SET processed = 1, processed_at = datetime('now') WHERE NOT processed",
    );
    if (read.length === 0) return [];
    const now = new Date().toISOString();
    agent.exec(`UPDATE autonomy_budget SET budget_spent = budget_spent + ${cost}`);
    if (runtime === "meshd")
      agent.insert("deliberation_log", { agent_id: id, status: "completed", started_at: now });
    else agent.insert("autonomous_actions", { agent_id: id, action_type: "sync", created_at: now });
    return read.map(({ session_name: session, filename }) => {
      const file = join(agent.folder, "transport/sessions", session, filename);
      return stored<{ subject: string }>(readFileSync(file, "utf8")).subject;
    });
  }

  const isCoordination = (row: Row): boolean => row.session_name === COORDINATION_SESSION;

  function script(): string[] {
    if (inRunDir("mesh-pause") || inRunDir(`sync-pause-${id}`) || !canPay(1)) return [];
    rmSync(join(runDir, `sync-wake-${id}`), { force: true });
    report();
    agent.exec(`
      UPDATE pending_handoffs SET status = 'resolved' WHERE status = 'waiting' AND EXISTS (
        SELECT 1 FROM transport_messages m WHERE NOT processed
        AND m.session_name = pending_handoffs.session_name AND from_agent = receiving_agent)`);
    return processQueue(1, isCoordination);
  }

  /** A new file starts a run. One that comes while it is stopped is dropped. */
  function meshd(): string[] {
    report();
    const known = seenFiles.size;
    const files = readdirSync(join(agent.folder, "transport/sessions"), { recursive: true });
    for (const file of files) seenFiles.add(String(file));
    if (seenFiles.size === known || inRunDir("mesh-pause") || isAsleep() || !canPay(2)) return [];
    const isDuplicate = ({ filename }: Row): boolean =>
      has(`SELECT 1 FROM transport_messages WHERE processed AND filename = '${filename}'`);
    return processQueue(2, (row) => isCoordination(row) || isDuplicate(row));
  }

  function agentd(): string[] {
    if (isAsleep() || !canPay(1)) return [];
    report();
    const isLearned = ({ message_type: type }: Row): boolean =>
      !NEVER_SKIPPED.includes(type) &&
      has(
        `SELECT 1 FROM transport_messages WHERE processed AND message_type = '${type}' LIMIT 1 OFFSET 2`,
      );
    return processQueue(1, (row) => !row.ack_required && isLearned(row));
  }

  report();
  return { ...agent, report, cycle: { script, meshd, agentd }[runtime] };
}
