import { hostOf, isLocal } from "@/lib/agents/place";
import type { Delivery } from "@/server/journal/delivery";

/** The folder, database or webhook that a delivery goes to. */
export function destinationOf(delivery: Delivery): string {
  switch (delivery.type) {
    case "letter":
      return delivery.folder;
    case "write":
      return delivery.database;
    case "pause":
      return delivery.runDir;
    case "webhook":
      return delivery.target;
  }
}

/** Whether a delivery pauses or resumes. */
export function isPauseOrResume(delivery: Delivery): boolean {
  return (
    delivery.type === "pause" || (delivery.type === "write" && delivery.write.type === "sleep")
  );
}

/** Whether a delivery makes an earlier one of its lane needless. Agents can share a database. */
export function replaces(later: Delivery, earlier: Delivery): boolean {
  const isSameAgent = "agent" in later && "agent" in earlier && later.agent === earlier.agent;
  return isPauseOrResume(earlier) && isSameAgent;
}

/** Deliveries in one lane go one at a time, in order. Lanes do not wait for one another. */
export function laneOf(id: string, delivery: Delivery): string {
  const place = destinationOf(delivery);
  switch (delivery.type) {
    case "letter":
      // Each local message gets its own lane: files are written in order anyway, and their rows can
      // then share a transaction.
      return isLocal(place) ? id : `letter ${place} ${delivery.message.session_id}`;
    case "write":
      // Every change to flags and claims shares a lane, so that a retry cannot undo a later change.
      return ["flag", "claim"].includes(delivery.write.type)
        ? `triage ${place}`
        : `${delivery.write.type} ${place}`;
    case "pause":
      return `pause ${hostOf(place) ?? ""} ${delivery.agent ?? ""}`;
    case "webhook":
      return `webhook ${place}`;
  }
}
