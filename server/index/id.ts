import { createHash } from "node:crypto";

/** A short name for a natural key: the same after a rebuild, a restart, or on another host. */
export function idOf(...key: (string | number | null)[]): string {
  return createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 20);
}
