import type { RecordRef } from "@/lib/model/record";

/** Names a record among those of every kind: in a list, and in the address. */
export function recordKeyOf({ kind, id }: RecordRef): string {
  return `${kind}:${id}`;
}
