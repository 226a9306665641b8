import { randomUUID } from "node:crypto";
import { isRefusal } from "@/lib/errors/refusal";
import { type CommandContext, isIndexWhole } from "@/server/commands/context";
import { destinationOf, isPauseOrResume } from "@/server/commands/delivery/lanes";
import type { EventOf } from "@/server/journal/event";
import { breakerNamesOf } from "@/server/journal/pauses";
import { recordUnless } from "@/server/journal/record-unless";
import { type PauseNote, planPause, planPauseFiles } from "./pause-files";
import type { PauseEvent } from "./unrecorded";

/**
 * A replica knows its hosts and their agents only from its index. So a pause that is given while
 * the index is being filled misses some of them, and must be given again once they are known.
 */
export interface EarlyPauses {
  /** Call it for every pause that is given here. */
  remember: (note: PauseNote) => void;
  /** Whether a pause may still have missed a host. */
  mayMissHosts: () => boolean;
  /**
   * Gives again the pauses that have missed something. A repeat is recorded before it is delivered,
   * so that it cannot undo a later command. Call it regularly, when every pause is recorded.
   */
  repeat: () => Promise<void>;
}

export function followEarlyPauses(
  context: CommandContext,
  eventOf: (note: PauseNote) => PauseEvent,
): EarlyPauses {
  const { journal, settings, deliveryQueue } = context;
  const early = new Set<PauseNote>();
  const latest = new Map<string | null, EventOf<"breaker.set">>();

  journal.follow(({ event }) => {
    if (event.action !== "breaker.set") return;
    for (const name of breakerNamesOf(event)) latest.set(name, event);
  });

  /** A repeat has the `givenAt` of its pause, and so does not replace it. */
  const isReplaced = (note: PauseNote): boolean => latest.get(note.agent)?.givenAt !== note.givenAt;

  /** Until the index is whole only hosts are compared, or each agent would repeat the pause. */
  function hasMissed({ agent }: PauseNote, isWhole: boolean): boolean {
    const reached = new Set(latest.get(agent)?.deliveries.map(destinationOf));
    try {
      const needed = (isWhole ? planPause : planPauseFiles)(context, agent, "");
      return needed.deliveries.some((delivery) => !reached.has(destinationOf(delivery)));
    } catch (error) {
      if (isRefusal(error)) return false;
      throw error;
    }
  }

  return {
    remember(note) {
      if (settings.bus && !isIndexWhole(context)) early.add(note);
    },
    mayMissHosts: () => early.size > 0 && !context.isIndexed(),
    async repeat() {
      for (const note of [...early]) {
        const isWhole = isIndexWhole(context);
        if (!isReplaced(note) && hasMissed(note, isWhole)) {
          const event = eventOf({ ...note, commandId: randomUUID() });
          await recordUnless(journal, () => isReplaced(note), event, note.by);
          void deliveryQueue.dispatch(({ delivery }) => isPauseOrResume(delivery));
        }
        if (isWhole || isReplaced(note)) early.delete(note);
      }
    },
  };
}
