import { type JournalEvent, SYSTEM } from "./event";
import type { Journal } from "./journal";

/**
 * Records an event that Compositor causes by itself, unless it is superseded by the time of
 * writing. Every replica of a cluster sees the same cause, and only one of them must act on it.
 */
export async function recordUnless(
  journal: Journal,
  isSuperseded: () => boolean,
  event: JournalEvent,
  actor: string = SYSTEM,
): Promise<void> {
  const superseded = new Error("Another replica came first.");
  await journal
    .append(actor, () => {
      if (isSuperseded()) throw superseded;
      return event;
    })
    .catch((error: unknown) => {
      if (error !== superseded) throw error;
    });
}
