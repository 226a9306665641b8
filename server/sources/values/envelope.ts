import { type Fields, isObject, quoted } from "@/server/platform/fields";
import type { Envelope, StatedClaim } from "@/server/sources/batch";

/** Reads a message's envelope from its file or its row, which differ only in a few field names. */
export function readEnvelope(fields: Fields, session: string, filename: string): Envelope {
  const turn = fields.text("turn");
  return {
    session,
    filename,
    at: fields.moment("timestamp"),
    fromAsWritten: partiesIn(fields, "from", "from_agent")[0] ?? null,
    toAsWritten: partiesIn(fields, "to", "to_agent").flatMap(splitNames),
    type: fields.text("message_type", "type")?.toLowerCase() ?? null,
    subject: fields.text("subject", "payload.subject", "content.subject", "body.subject"),
    turn: turn !== null && /^\d{1,15}$/.test(turn) ? Number(turn) : turn,
    thread: fields.text("thread_id"),
    parentThread: fields.text("parent_thread_id"),
    urgency: fields.text("urgency", "priority")?.toLowerCase() ?? null,
    setl: fields.fraction("setl"),
    ackRequired: fields.flag("ack_required"),
    expiresAt: fields.moment("expires_at"),
    taskState: fields.text("task_state")?.toLowerCase() ?? null,
    statedCid: fields.text("message_cid"),
    caveats: fields.caveats,
  };
}

/** Reads senders or recipients, each of which is a name or an object that holds one. */
export function partiesIn(fields: Fields, ...names: string[]): string[] {
  return fields.list(...names).flatMap((party) => {
    const name = isObject(party) ? fields.of(party).text("agent_id", "id", "name") : party;
    if (typeof name === "string") return name.trim() || [];
    fields.caveats.push(`${names[0] ?? ""} names nobody: ${quoted(party)}`);
    return [];
  });
}

/** Splits a row's list of recipients at its commas, except for commas inside parentheses. */
function splitNames(written: string): string[] {
  const names = written.replace(/^\[(.*)\]$/s, "$1").match(/(?:[^,(]|\([^)]*\)?)+/g) ?? [];
  return names.map((name) => name.trim().replace(/^["']|["']$/g, "")).filter(Boolean);
}

/**
 * Reads a claim. One without an id gets `fallbackKey`, which for a file is `c1`, `c2` and so on, as
 * the mesh's indexer numbers them.
 */
export function readClaim(fields: Fields, fallbackKey: string): StatedClaim {
  return {
    key: fields.text("claim_id") ?? fallbackKey,
    text: fields.text("text", "claim", "claim_text"),
    confidence: fields.fraction("confidence"),
    basis: fields.text("confidence_basis", "basis"),
    verified: false,
    senderSaysVerified: fields.flag("independently_verified", "verified"),
    verifiedAt: fields.moment("verified_at"),
    note: fields.text("verification_note"),
    caveats: fields.caveats,
  };
}
