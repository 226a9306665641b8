import type { Scene } from "@/demo/scene";
import type { AgentId } from "@/demo/story/agents";
import { sqliteTime } from "@/demo/time";
import { announceFallback, answerHuman, type Inbound } from "./answers";
import { endGate, waitingGates } from "./gates";
import { recordEvent } from "./logs";

/** As in the real mesh, any message from the awaited party releases the gates of its session. */
export function readInbox(scene: Scene, agent: AgentId): void {
  const folder = scene.folder(agent);
  const unread = folder.state().all<Inbound>(
    `UPDATE transport_messages SET processed = 1, processed_at = ? WHERE processed = 0
     RETURNING session_name, filename, from_agent, thread_id`,
    sqliteTime(scene.now),
  );
  for (const inbound of unread) {
    const released = waitingGates(folder).filter(
      (gate) =>
        gate.session_name === inbound.session_name && gate.receiving_agent === inbound.from_agent,
    );
    for (const gate of released) endGate(folder, scene.now, gate, inbound.filename);
    if (inbound.from_agent === "human") answerHuman(scene, agent, inbound, released[0]);
  }
}

export function expireGates(scene: Scene, agent: AgentId): void {
  const folder = scene.folder(agent);
  for (const gate of waitingGates(folder)) {
    if (gate.timeout_at > sqliteTime(scene.now)) continue;
    endGate(folder, scene.now, gate, null);
    recordEvent(
      scene,
      agent,
      "gate-timeout",
      `No answer from ${gate.receiving_agent} in ${gate.session_name}`,
    );
    if (gate.receiving_agent === "human") announceFallback(scene, agent, gate);
  }
}
