import { isSameJson } from "@/lib/json";
import type { Claim, Flag, Message } from "@/lib/model/transport";
import type { Aliases } from "@/lib/names";
import { isPlain } from "@/server/secrets/shown";
import type { BulkMessage, Part } from "@/server/sources/batch";
import type { Sql } from "@/server/sql";
import { flagSource, slotsNamed } from "./anchor";
import { factsOf, MESSAGE_TABLES } from "./compact";
import { copyOf } from "./derive/copies";
import { idsOfLoneRow } from "./derive/message-ids";
import { messageEntryOf } from "./derive/messages";
import { hasFactsUnder, numberOf } from "./facts";
import { childIdOf } from "./id";
import type { Entry, InsertAll } from "./records";

/** Messages of one table. Those that cannot be compact are added to `refused`. */
export interface Load {
  part: Part;
  messages: BulkMessage[];
  refused: BulkMessage[];
}

export interface Loader {
  sql: Sql;
  aliases: Aliases;
  insertAll: InsertAll;
  isOverlaid: (entry: Entry) => boolean;
}

/** A message of a load, with the numbers of its database's three tables. */
interface Offer {
  load: Load;
  given: BulkMessage;
  parts: (number | undefined)[];
}

interface Candidate extends Entry<Message> {
  group: string;
  offer: Offer;
}

/** This many messages' records fit in the processor's cache, and are garbage while still young. */
const CHUNK = 250;

const HAS_RIVAL = `
  SELECT 1 FROM copies WHERE fingerprint = ? OR name = ?
  UNION ALL SELECT 1 FROM messages WHERE _group = ? OR id = ?
  UNION ALL SELECT 1 FROM messages WHERE _part IN (SELECT id FROM ${MESSAGE_TABLES}) AND filename = ?`;

/** Null if the message's records could not stand for its rows. */
function candidateOf({ aliases, isOverlaid }: Loader, offer: Offer): Candidate | null {
  const { load, given } = offer;
  const [part, claimPart, flagPart] = offer.parts;
  const { fact } = given;
  const copy = copyOf("", [{ part: load.part, fact }], aliases);
  if (!copy) return null;
  const entry = messageEntryOf(idsOfLoneRow(copy, aliases), [copy], aliases);
  const { record: message, otherIds = [] } = entry;
  entry.lacksThread = fact.envelope.thread === null;
  const isReversible =
    isSameJson(factsOf(entry)[0], fact) &&
    fact.key === fact.key.normalize() &&
    fact.key.split("\n").length === 2;
  const { id: messageId, agent, at, dateOnly, session, filename: source } = message;
  const idsOf = (kind: "claims" | "flags", name: string): string[] =>
    otherIds.map((id) => childIdOf(kind, id, `0 ${name}`));

  // prettier-ignore
  const claims = given.claims.map(({ tier, key, text, confidence, basis, verified, verifiedAt, note }): Entry<Claim> => ({
      record: {
        kind: "claims", id: childIdOf("claims", messageId, `0 ${key}`), agent, at, dateOnly, tier,
        origins: [], facets: [], caveats: [], key, text, confidence, basis, verified,
        senderSaysVerified: null, verifiedAt, note, messageId, session,
      },
      otherIds: idsOf("claims", key),
      part: claimPart,
    }));
  // prettier-ignore
  const flags = given.flags.map(({ tier, text, resolved, resolvedAt }): Entry<Flag> => ({
      record: {
        kind: "flags", id: childIdOf("flags", messageId, `0 ${text}`), agent, at, dateOnly, tier,
        origins: [], facets: [], caveats: [], text, source, resolved, resolvedAt, note: null,
        messageId, session,
      },
      otherIds: idsOf("flags", text),
      part: flagPart,
    }));
  Object.assign(message, { origins: [], claimCount: claims.length, flagCount: flags.length });
  const isUnchanged =
    isPlain("messages", message) &&
    isPlain("claims", given.claims) &&
    isPlain("flags", { source, flags: given.flags }) &&
    !claims.some(isOverlaid) &&
    !flags.some(isOverlaid);
  const [{ lacksThread }, group] = [entry, copy.fingerprint];
  if (!isReversible || !isUnchanged) return null;
  return { record: message, otherIds, lacksThread, part, claims, flags, group, offer };
}

/** Each step is taken for all the messages before the next, which is several times faster. */
function loadChunk(loader: Loader, offers: Offer[]): Candidate[] {
  const { sql, insertAll } = loader;
  const seen = new Set<string>();

  function isAlone({ record: { id, filename }, group, offer }: Candidate): boolean {
    const { root } = offer.load.part;
    const slots = slotsNamed(root, filename);
    return (
      seen.size + 3 === seen.add(id).add(group).add(slots).size &&
      !hasFactsUnder(sql, slots, flagSource(root, filename)) &&
      sql.value(HAS_RIVAL, group, id, group, id, root, filename) === undefined
    );
  }

  const candidates = offers.map((offer) => candidateOf(loader, offer));
  const accepted: Candidate[] = [];
  offers.forEach(({ load, given }, place) => {
    const candidate = candidates[place];
    if (candidate && isAlone(candidate)) accepted.push(candidate);
    else load.refused.push(given);
  });

  const numbers = insertAll(
    "messages",
    accepted,
    accepted.map(({ group }) => group),
  );
  for (const kind of ["claims", "flags"] as const) {
    const [entries, groups]: [Entry[], number[]] = [[], []];
    accepted.forEach((message, place) => {
      for (const entry of message[kind] ?? [])
        groups[entries.push(entry) - 1] = numbers[place] ?? 0;
    });
    insertAll(kind, entries, groups);
  }
  return accepted;
}

/** Writes messages as compact ones, and returns their sessions. */
export function loadInBulk(loader: Loader, loads: Load[]): Set<string> {
  const offers = loads.flatMap((load) => {
    const tables = [load.part.table, "claims", "epistemic_flags"];
    const parts = tables.map((table) => numberOf(loader.sql, { ...load.part, table }));
    return load.messages.map((given) => ({ load, given, parts, at: given.fact.envelope.at ?? "" }));
  });
  // In the order of time, which is the order of the tables.
  offers.sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
  const sessions = new Set<string>();
  for (let start = 0; start < offers.length; start += CHUNK) {
    for (const { record } of loadChunk(loader, offers.slice(start, start + CHUNK)))
      sessions.add(record.session);
  }
  return sessions;
}
