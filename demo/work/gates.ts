import type { Folder } from "@/demo/folder/folder";
import { sqliteTime } from "@/demo/time";
import { MINUTE } from "@/lib/time/moment";
import type { Sent } from "./send";

export interface Gate {
  gate_id: string;
  receiving_agent: string;
  session_name: string;
  outbound_filename: string;
  fallback_action: string;
  timeout_at: string;
}

export function openGate(
  folder: Folder,
  now: number,
  { session, filename, message }: Sent,
  terms: { timeoutMinutes: number; fallback: string },
): void {
  const id = `${message.to === "human" ? "approve" : "answer"}-${message.thread}`;
  // A thread's name can come round again once its messages have been pruned.
  folder.local().run(`DELETE FROM ${folder.tables.gates} WHERE gate_id = ?`, id);
  folder.local().insert(folder.tables.gates, {
    gate_id: id,
    sending_agent: message.from,
    receiving_agent: [message.to].flat().join(", "),
    session_name: session,
    outbound_filename: filename,
    timeout_minutes: terms.timeoutMinutes,
    fallback_action: terms.fallback,
    created_at: sqliteTime(now),
    timeout_at: sqliteTime(now + terms.timeoutMinutes * MINUTE),
  });
}

export function waitingGates(folder: Folder): Gate[] {
  return folder.local().all<Gate>(`SELECT * FROM ${folder.tables.gates} WHERE status = 'waiting'`);
}

/** Infinity when no gate is waiting. */
export function nextDeadline(folder: Folder): number {
  return Math.min(...waitingGates(folder).map((gate) => Date.parse(`${gate.timeout_at}Z`)));
}

/** `answer` is the filename of the message that released the gate, or null if it timed out. */
export function endGate(folder: Folder, now: number, gate: Gate, answer: string | null): void {
  folder
    .local()
    .run(
      `UPDATE ${folder.tables.gates} SET status = ?, resolved_at = ?, resolved_by = ? WHERE gate_id = ?`,
      answer === null ? "timed-out" : "resolved",
      sqliteTime(now),
      answer,
      gate.gate_id,
    );
}
