import type { Journal } from "@/server/journal/journal";

/**
 * The last turn that a verdict has taken in each session. The index lacks letters that are still
 * on their way, and a peer keeps only one message of a turn.
 */
export function turnsTaken(journal: Journal): (session: string) => number {
  const turns = new Map<string, number>();
  journal.follow(({ event }) => {
    if (event.action !== "verdict.given") return;
    for (const delivery of event.deliveries)
      if (delivery.type === "letter") turns.set(event.session, delivery.message.turn);
  });
  return (session) => turns.get(session) ?? 0;
}
