import { join } from "node:path";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import { type Fields, fieldsOf, isObject } from "@/server/platform/fields";
import type { Stamp } from "@/server/platform/file-stamp";
import { readJsonFile } from "@/server/platform/json-file";
import type { Fact, Part, SourceContext } from "@/server/sources/batch";
import { skippedFact } from "@/server/sources/notices";
import { psqFacts } from "@/server/sources/values/psq";
import { CARD, IDENTITY, readCard, readIdentity, readRegistry, REGISTRY } from "./identity-files";
import { isMessage, readMessageFile } from "./message-file";
import { readPresence } from "./presence-files";

export const SESSIONS = "transport/sessions";

export const FIXED_FILES = new Map<string, (fields: Fields, owner: string | null) => Fact[]>([
  [IDENTITY, readIdentity],
  [CARD, readCard],
  [REGISTRY, readRegistry],
]);

/** Reads one file of an agent's folder into facts. Throws with the cause if the file is broken. */
export function readFile(part: Part, stamp: Stamp, { timezone, publicKey }: SourceContext): Fact[] {
  const skip = (reason: string): Fact[] => [skippedFact(part, reason)];
  const fixed = FIXED_FILES.get(part.path);
  const [session = "", filename] = part.path.slice(SESSIONS.length + 1).split("/");
  // A session's folder comes here if it was gone when it was listed, and has returned since.
  if (!fixed && filename === undefined && stamp.type === "folder") return [];
  if (stamp.type !== "file") return skip("Not a file");
  if (!fixed && filename === undefined) return skip("Not in a session's folder");
  if (!/\.json$/i.test(part.path)) return skip("Not a JSON file");

  const file = readJsonFile(join(part.folder, part.path), stamp.size);
  const fields = fieldsOf(file.value, timezone);
  if (fixed || filename === undefined) {
    if (!fixed || !isObject(file.value)) throw new Error("it is not a JSON object");
    return fixed(fields, part.owner);
  }

  function attachment(reason: string, name: string): Fact[] {
    const empty = readMessageFile(file, fields.of({}), { session, filename: name }, publicKey);
    const body = { ...empty, body: file.value, isAttachment: true };
    return [...skip(reason), { type: "message-file", key: "message", file: body }];
  }

  if (!isObject(file.value)) return attachment("A list or a bare value, not a message", filename);
  if (/^manifest\.json$/i.test(filename)) {
    const status = fields.text("status", "state")?.toLowerCase() ?? null;
    const purpose = fields.text("purpose", "subject", "description", "summary");
    return [{ type: "manifest", key: "manifest", session, status, purpose }];
  }
  const reporter = /^(?:heartbeat|mesh-state)-(.+)\.json$/i.exec(filename)?.[1];
  if (reporter !== undefined && session === COORDINATION_SESSION) {
    return readPresence(fields, reporter);
  }
  if (!isMessage(fields)) return attachment("An attachment: it names no sender", filename);
  const message = readMessageFile(file, fields, { session, filename }, publicKey);
  return [
    { type: "message-file", key: "message", file: message },
    ...psqFacts(file.value, message),
  ];
}
