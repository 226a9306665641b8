import type { Pause } from "@/lib/model/kinds/pauses";
import { timeFields } from "@/lib/time/moment";
import type { JournalEntry } from "./entry";

export type OrderedPause = Omit<Pause, "id" | "tier" | "origins">;

/** The pauses that commands have set and not lifted, by agent. The key null is the whole mesh. */
export type OrderedPauses = Map<string | null, OrderedPause>;

/** Applies an entry to the pauses so far. */
export function trackPause(pauses: OrderedPauses, { event, actor: by, at }: JournalEntry): void {
  if (event.action !== "breaker.set") return;
  const { agent, paused, reason, until, aliases = [], givenAt = at } = event;
  const about = { agent, ...timeFields(givenAt), facets: [], caveats: [] };
  if (paused) pauses.set(agent, { kind: "pauses", ...about, by, reason, until });
  else for (const name of [agent, ...aliases]) pauses.delete(name);
}
