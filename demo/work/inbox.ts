import type { WorkContext } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { sqliteTime } from "@/demo/time";
import { announceFallback, answerHuman, type Inbound } from "./answers";
import { endGate, waitingGates } from "./gates";
import { recordEvent } from "./logs";

/** As in the real mesh, any message from the awaited party releases the gates of its session. */
export function readInbox(context: WorkContext, agent: AgentId): void {
  const folder = context.folder(agent);
  const unread = folder.state().all<Inbound>(
    `UPDATE transport_messages SET processed = 1, processed_at = ? WHERE processed = 0
     RETURNING session_name, filename, from_agent, thread_id`,
    sqliteTime(context.now),
  );
  for (const inbound of unread) {
    const released = waitingGates(folder).filter(
      (gate) =>
        gate.session_name === inbound.session_name && gate.receiving_agent === inbound.from_agent,
    );
    for (const gate of released) endGate(folder, context.now, gate, inbound.filename);
    if (inbound.from_agent === "human") answerHuman(context, agent, inbound, released[0]);
  }
}

export function expireGates(context: WorkContext, agent: AgentId): void {
  const folder = context.folder(agent);
  for (const gate of waitingGates(folder)) {
    if (gate.timeout_at > sqliteTime(context.now)) continue;
    endGate(folder, context.now, gate, null);
    recordEvent(
      context,
      agent,
      "gate-timeout",
      `No answer from ${gate.receiving_agent} in ${gate.session_name}`,
    );
    if (gate.receiving_agent === "human") announceFallback(context, agent, gate);
  }
}
