import { isRefusal } from "@/lib/errors/refusal";
import { type CommandContext, isIndexWhole } from "@/server/commands/context";
import { destinationOf } from "@/server/commands/delivery/lanes";
import type { Delivery } from "@/server/journal/delivery";
import { pauseDeliveries, pauseFileDeliveries, type PauseNote } from "./pause-files";

/**
 * A replica knows its hosts and their agents only from its index. So a pause that is given while
 * the index is being filled misses some of them, and must be given again once they are known.
 */
export interface EarlyPauses {
  /** Call it for every pause that is given here. */
  remember: (note: PauseNote, deliveries: Delivery[]) => void;
  /** Whether a pause may still have missed a host. */
  mayMissHosts: () => boolean;
  /** Returns the pauses that must be given again now. Call it regularly. */
  takeDue: () => PauseNote[];
}

export function followEarlyPauses(context: CommandContext): EarlyPauses {
  const early = new Map<string | null, { note: PauseNote; reached: Set<string> }>();

  context.journal.follow(({ event }) => {
    if (event.action !== "breaker.set") return;
    const isLater = (event.givenAt ?? "") > (early.get(event.agent)?.note.givenAt ?? "");
    if (!event.paused || isLater) early.delete(event.agent);
  });

  /** Until the index is whole only hosts are compared, or each agent would repeat the pause. */
  function hasMissed(agent: string | null, reached: Set<string>, isWhole: boolean): boolean {
    try {
      const needed = (isWhole ? pauseDeliveries : pauseFileDeliveries)(context, agent, "");
      return needed.some((delivery) => !reached.has(destinationOf(delivery)));
    } catch (error) {
      if (isRefusal(error)) return false;
      throw error;
    }
  }

  return {
    remember(note, deliveries) {
      if (!context.settings.bus || isIndexWhole(context)) return;
      early.set(note.agent, { note, reached: new Set(deliveries.map(destinationOf)) });
    },
    mayMissHosts: () => early.size > 0 && !context.isIndexed(),
    takeDue() {
      if (early.size === 0) return [];
      const isWhole = isIndexWhole(context);
      const due = [...early.values()].filter(({ note, reached }) =>
        hasMissed(note.agent, reached, isWhole),
      );
      if (isWhole) early.clear();
      return due.map(({ note }) => note);
    },
  };
}
