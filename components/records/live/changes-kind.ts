import type { Change } from "@/lib/live/events";
import type { Kind } from "@/lib/model/record";

/** Returns a test for changes to records of the given kinds. */
export function changesKind(...kinds: Kind[]): (change: Change) => boolean {
  return ({ before, after }) => kinds.some((kind) => (after ?? before)?.kind === kind);
}

/** Returns a test for the arrival or removal of a record of one kind. An update does not pass. */
export function addsOrRemoves(kind: Kind): (change: Change) => boolean {
  return (change) => !(change.before && change.after) && changesKind(kind)(change);
}
