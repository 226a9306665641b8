import type { Change } from "@/lib/live/events";
import type { Kind } from "@/lib/model/record";

/** Tells whether a change is to a record of one kind. */
export function changesKind(kind: Kind): (change: Change) => boolean {
  return ({ before, after }) => (after ?? before)?.kind === kind;
}
