import type { Pause } from "@/lib/model/kinds/pauses";
import { timeFields } from "@/lib/time/moment";
import type { JournalEntry } from "./entry";
import type { EventOf } from "./event";

export type OrderedPause = Omit<Pause, "id" | "tier" | "origins">;

/** The pauses that commands have set and not lifted, by name. The key null is the whole mesh. */
export type OrderedPauses = Map<string | null, OrderedPause>;

/** The names that a command pauses or resumes. Null is the whole mesh. */
export function breakerNamesOf({ agent, aliases = [] }: EventOf<"breaker.set">): (string | null)[] {
  return [agent, ...aliases];
}

/** Applies an entry to the pauses so far. */
export function trackPause(pauses: OrderedPauses, { event, actor: by, at }: JournalEntry): void {
  if (event.action !== "breaker.set") return;
  const { paused, reason, until, givenAt = at } = event;
  const terms = { by, reason, until, ...timeFields(givenAt), facets: [], caveats: [] };
  for (const agent of breakerNamesOf(event)) {
    const writtenName = agent ?? undefined;
    if (paused) pauses.set(agent, { kind: "pauses", agent, writtenName, ...terms });
    else pauses.delete(agent);
  }
}

/** The pause that ends last. One with no end outlasts every lease. */
export function lastToEnd(pauses: Pause[]): Pause | undefined {
  return (
    pauses.find(({ until }) => until === null) ??
    pauses.toSorted((a, b) => Date.parse(b.until ?? "") - Date.parse(a.until ?? ""))[0]
  );
}
