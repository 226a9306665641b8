import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stored } from "@/server/platform/sql";
import type { AgentFolder } from "./agent-folder";

export const SESSION = "mooring";

/** Has an agent propose something to the human, and wait at a gate for an hour. Returns the file. */
export function ask(agent: AgentFolder, number = 1, fields: Record<string, unknown> = {}): string {
  const filename = `from-${agent.id}-00${number}.json`;
  const file = agent.message(SESSION, filename, {
    to: "human",
    turn: number,
    message_type: "proposal",
    subject: `Move mooring ${number}`,
    body: "The bank is eroding.",
    ...fields,
  });
  agent.exec(`
    INSERT OR IGNORE INTO pending_handoffs
      (gate_id, sending_agent, receiving_agent, session_name, outbound_filename, fallback_action, timeout_at)
    VALUES ('gate-${number}', '${agent.id}', 'human', '${SESSION}', '${filename}', 'stay-put', datetime('now', '+1 hour'))`);
  return file;
}

/** Every file in the session that the agent did not write, drafts included. */
export function messagesSentTo(
  agent: AgentFolder,
  session = SESSION,
): Record<string, Record<string, unknown>> {
  const folder = join(agent.folder, "transport/sessions", session);
  const names = readdirSync(folder).filter((name) => !name.startsWith(`from-${agent.id}`));
  try {
    return Object.fromEntries(
      names.map((name) => [name, stored(readFileSync(join(folder, name), "utf8") || "{}")]),
    );
  } catch (error) {
    // A delivery that is under way removes its draft, which may happen after the folder was listed.
    const present = readdirSync(folder);
    if (names.every((name) => present.includes(name))) throw error;
    return messagesSentTo(agent, session);
  }
}

export function rowsFromHuman(agent: AgentFolder): Record<string, unknown>[] {
  return agent.query("SELECT * FROM transport_messages WHERE from_agent = 'human' ORDER BY id");
}
