import crypto, { createHash } from "node:crypto";

/** `hash` is three times as fast on short texts, but came only with Node 20.12. */
const sha256 =
  "hash" in crypto
    ? (text: string): string => crypto.hash("sha256", text)
    : (text: string): string => createHash("sha256").update(text).digest("hex");

/** A short name for a natural key: the same after a rebuild, a restart, or on another host. */
export function idOf(...key: (string | number | null)[]): string {
  return sha256(JSON.stringify(key)).slice(0, 20);
}
