import type { Json } from "@/lib/model/base";
import type { Message } from "@/lib/model/kinds/messages";
import { checkSignature } from "@/server/journal/signature";
import { contentIds } from "@/server/platform/content-id";
import { type Fields, isObject } from "@/server/platform/fields";
import type { JsonFile } from "@/server/platform/json-file";
import type { MessageFile } from "@/server/sources/batch";
import { readClaim, readEnvelope } from "@/server/sources/values/envelope";

const BODY_FIELDS = new Set(["payload", "content", "body"]);

/**
 * Fields that are shown as the message's own, or that only transport uses. The rest is the body.
 */
const ENVELOPE_FIELDS = new Set(
  `schema protocol session_id turn timestamp message_type type from to in_response_to thread_id
   parent_thread_id urgency priority ack_required expires_at setl claims epistemic_flags action_gate
   subject message_cid task_state transport cogarch context_state signature verdict_id`.split(
    /\s+/,
  ),
);

/** Any object with a sender is a message. `schema` is no guide, since it varies or is missing. */
export function isMessage(fields: Fields): boolean {
  return fields.raw("from", "from_agent") !== null;
}

/**
 * The session is the name of the file's folder. Some files state a different `session_id`, which
 * the agents' own rows ignore too.
 */
export function readMessageFile(
  file: JsonFile,
  fields: Fields,
  { session, filename }: { session: string; filename: string },
  publicKey: string,
): MessageFile {
  const { text, value } = file;
  const envelope = readEnvelope(fields, session, filename);
  const checked = checkSignature(file, publicKey);
  // A signed message that was moved to another session's folder counts as invalid.
  const signature =
    checked === "valid" && fields.raw("session_id") !== session ? "invalid" : checked;
  // Bodies also use the names below with other meanings, so this reader's caveats are discarded.
  const loosely = fields.of(value);
  return {
    ...envelope,
    severity:
      loosely.text("content.severity", "payload.severity", "severity")?.toLowerCase() ?? null,
    category: loosely.text("content.category", "payload.category", "category"),
    consensus: readConsensus(loosely, envelope.type ?? ""),
    signature,
    verdictId: signature === "valid" ? loosely.text("verdict_id") : null,
    inResponseTo: filenamesIn(fields.list("in_response_to")),
    actionGate: readActionGate(fields),
    body: bodyOf(value, envelope.subject),
    text,
    claims: fields
      .list("claims")
      .map((claim, place) =>
        readClaim(fields.of(isObject(claim) ? claim : { text: claim }), `c${place + 1}`),
      ),
    flags: fields.list("epistemic_flags").flatMap((flag) => flagText(fields, flag)),
    cids: contentIds(text),
  };
}

/** Real values read like "transport/sessions/x/from-a-001.json (T3) + from-b-002.json". */
function filenamesIn(references: unknown[]): string[] {
  const names = references
    .map((reference) => (typeof reference === "string" ? reference : JSON.stringify(reference)))
    .flatMap((reference) => reference.split(/[\s,;()[\]"'/\\]+/))
    .map((word) => word.replace(/\.json[.:]$/i, ".json"))
    .filter((word) => /.\.json$/i.test(word));
  return [...new Set(names)];
}

function readConsensus(fields: Fields, type: string): Message["consensus"] {
  const vote = fields.text("consensus.vote", "payload.vote", "content.vote", "vote");
  const tier =
    fields.text("consensus.tier", "payload.consensus_tier", "consensus_tier")?.toUpperCase() ??
    null;
  const overrides =
    fields.text("authority", "payload.authority", "consensus.authority") === "human-ttp";
  const opens =
    vote === null && !overrides && (tier !== null || /^consensus-(proposal|request)$/.test(type));
  if (vote === null && !opens && !overrides) return null;
  return { tier, round: fields.number("consensus.round", "payload.round"), vote, opens, overrides };
}

function readActionGate(fields: Fields): Message["actionGate"] {
  const gate = fields.raw("action_gate");
  if (gate === null) return null;
  const parts = fields.of(isObject(gate) ? gate : { gate_status: gate });
  return {
    status: parts.text("gate_status"),
    condition: parts.text("gate_condition"),
    note: parts.text("gate_note"),
  };
}

function flagText(fields: Fields, flag: unknown): string[] {
  const text = fields.of(isObject(flag) ? flag : { text: flag }).text("text", "flag", "flag_text");
  if (text !== null) return [text];
  return typeof flag === "object" ? [JSON.stringify(flag)] : [];
}

function isInEnvelope([name, value]: [string, Json]): boolean {
  return value === null || ENVELOPE_FIELDS.has(name.toLowerCase());
}

/** Returns the fields of a message that are not part of its body. */
export function envelopeOf(message: Json): Json {
  return isObject(message)
    ? Object.fromEntries(Object.entries(message).filter(isInEnvelope))
    : null;
}

/**
 * Returns a message's body. Older messages have no body field, and put their content at the top
 * level.
 */
function bodyOf(message: Json, subject: string | null): Json {
  if (!isObject(message)) return null;
  const rest = Object.entries(message).filter((field) => !isInEnvelope(field));
  const [name, main = null] = rest.find(([each]) => BODY_FIELDS.has(each.toLowerCase())) ?? [];
  const others = rest.filter(([each]) => each !== name);
  if (others.length === 0 && !isObject(main)) return main;
  if (!isObject(main) || others.some(([each]) => each in main)) return Object.fromEntries(rest);
  const own = Object.entries(main).filter(
    ([each, value]) => each !== "subject" || value !== subject,
  );
  const members = [...own, ...others];
  return members.length > 0 ? Object.fromEntries(members) : null;
}
