import crypto, { createHash } from "node:crypto";
import { hashOf } from "@/lib/text/hash";

/** `hash` is three times as fast on short texts, but came only with Node 20.12. */
const sha256 =
  "hash" in crypto
    ? (text: string): string => crypto.hash("sha256", text)
    : (text: string): string => createHash("sha256").update(text).digest("hex");

/** A short name for a natural key: the same after a rebuild, a restart, or on another host. */
export function idOf(...key: (string | number | null)[]): string {
  return sha256(JSON.stringify(key)).slice(0, 20);
}

/**
 * The final `m` marks a current message id. Ids from release 0.1.0 lack it, and are slower to find.
 */
export function messageIdOf(...key: (string | number | null)[]): string {
  return `${idOf(...key)}m`;
}

export const MESSAGE_ID_LENGTH = 21;

export function isLegacyId(id: string): boolean {
  return /^[0-9a-f]{20}$/.test(id);
}

/** The id of a claim or a flag begins with its message's, except in the form of release 0.1.0. */
export function childIdOf(kind: "claims" | "flags", messageId: string, key: string): string {
  return messageId.length === MESSAGE_ID_LENGTH
    ? `${messageId}-${hashOf(key).toString(36)}`
    : idOf(kind, messageId, key);
}

/** The id of the run that has a transcript or telemetry under this session id. */
export function runIdOf(session: string): string {
  return idOf("runs", "session", session);
}
