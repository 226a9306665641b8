import type { RecordOf } from "@/lib/model/record";
import { entryOf } from "@/server/journal/entry";
import type { JournalEvent } from "@/server/journal/event";

/** The commands that answer, stop or direct agents. */
export const INTERVENING = [
  "verdict.given",
  "verdicts.given",
  "breaker.set",
  "budget.changed",
  "directive.sent",
];

export function eventIn(entry: RecordOf<"audit">): JournalEvent | undefined {
  return entryOf({ ...entry, seq: entry.seq ?? 0, at: entry.at ?? "" })?.event;
}

/** The agents that a command was about or was sent to. A pause of the whole mesh names none. */
export function agentsOfCommand(entry: RecordOf<"audit">): string[] {
  const event = eventIn(entry);
  const verdicts = event?.action === "verdicts.given" ? event.verdicts : [];
  const deliveries = event && "deliveries" in event ? event.deliveries : [];
  const messages = deliveries.filter((delivery) => delivery.type === "letter");
  return [entry, ...verdicts, ...messages].flatMap(({ agent }) => agent ?? []);
}
