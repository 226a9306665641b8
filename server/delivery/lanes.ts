import { hostOf } from "@/lib/place";
import type { Delivery } from "@/server/journal/delivery";

/** The folder, database or webhook that a delivery goes to. */
export function placeOf(delivery: Delivery): string {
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

/** Deliveries in one lane go one at a time, in order. Lanes do not wait for one another. */
export function laneOf(id: string, delivery: Delivery): string {
  const place = placeOf(delivery);
  switch (delivery.type) {
    case "letter":
      return `letter ${place} ${delivery.message.session_id}`;
    case "write":
      return delivery.write.type === "budget" ? `budget ${place}` : id;
    case "pause":
      return `pause ${hostOf(place) ?? ""} ${delivery.agent ?? ""}`;
    case "webhook":
      return `webhook ${place}`;
  }
}
