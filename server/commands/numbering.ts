import { isPeer } from "@/lib/agents/place";
import type { Delivery } from "@/server/journal/delivery";
import type { Journal } from "@/server/journal/journal";

/**
 * The turns and file numbers that earlier messages have taken. They come from the journal, because
 * the index lacks the messages that are still on their way.
 */
export interface Numbering {
  lastTurn: (session: string) => number;
  lastNumber: (folder: string) => number;
}

/**
 * Starts a numbering, which `take` tells of each delivery. A batch passes the journal's numbering as
 * `earlier`, so that its own messages count before they are recorded.
 */
export function numberingFrom(
  earlier?: Numbering,
): Numbering & { take: (delivery: Delivery) => void } {
  const turns = new Map<string, number>();
  const numbers = new Map<string, number>();
  function raise(highest: Map<string, number>, key: string, value: number): void {
    highest.set(key, Math.max(highest.get(key) ?? 0, value));
  }

  return {
    take(delivery) {
      if (delivery.type !== "letter") return;
      const { folder, number, message } = delivery;
      raise(turns, message.session_id.normalize(), message.turn);
      // A peer names its file after the turn.
      raise(numbers, folder, isPeer(folder) ? message.turn : number);
    },
    lastTurn: (session) => turns.get(session) ?? earlier?.lastTurn(session) ?? 0,
    lastNumber: (folder) => numbers.get(folder) ?? earlier?.lastNumber(folder) ?? 0,
  };
}

export function followNumbering(journal: Journal): Numbering {
  const numbering = numberingFrom();
  journal.follow(({ event }) => {
    if ("deliveries" in event) event.deliveries.forEach(numbering.take);
  });
  return numbering;
}
