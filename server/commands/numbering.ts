import { isPeer } from "@/lib/agents/place";
import type { Journal } from "@/server/journal/journal";

/**
 * The turns and file numbers that earlier messages have taken. They come from the journal, because
 * the index lacks the messages that are still on their way.
 */
export interface Numbering {
  lastTurn: (session: string) => number;
  lastNumber: (folder: string) => number;
}

export function followNumbering(journal: Journal): Numbering {
  const turns = new Map<string, number>();
  const numbers = new Map<string, number>();
  function raise(highest: Map<string, number>, key: string, value: number): void {
    highest.set(key, Math.max(highest.get(key) ?? 0, value));
  }

  journal.follow(({ event }) => {
    if (!("deliveries" in event)) return;
    for (const delivery of event.deliveries) {
      if (delivery.type !== "letter") continue;
      const { folder, number, message } = delivery;
      raise(turns, message.session_id.normalize(), message.turn);
      raise(numbers, folder, isPeer(folder) ? message.turn : number);
    }
  });
  return {
    lastTurn: (session) => turns.get(session) ?? 0,
    lastNumber: (folder) => numbers.get(folder) ?? 0,
  };
}
