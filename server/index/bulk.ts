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

interface Candidate extends Entry<Message> {
  group: string;
  load: Load;
  given: BulkMessage;
}

const HAS_RIVAL = `
  SELECT 1 FROM copies WHERE fingerprint = ? OR name = ?
  UNION ALL SELECT 1 FROM messages WHERE _group = ? OR id = ?
  UNION ALL SELECT 1 FROM messages WHERE _part IN (SELECT id FROM ${MESSAGE_TABLES}) AND filename = ?`;

function candidatesOf({ sql, aliases, isOverlaid }: Loader, load: Load): Candidate[] {
  const [part, claimPart, flagPart] = [load.part.table, "claims", "epistemic_flags"].map((table) =>
    numberOf(sql, { ...load.part, table }),
  );
  const candidates: Candidate[] = [];
  for (const given of load.messages) {
    const { fact } = given;
    const copy = copyOf("", [{ part: load.part, fact }], aliases);
    if (!copy) continue;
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
    const { lacksThread } = entry;
    if (isReversible && isUnchanged)
      candidates.push({
        record: message,
        otherIds,
        lacksThread,
        part,
        claims,
        flags,
        group: copy.fingerprint,
        load,
        given,
      });
    else load.refused.push(given);
  }
  return candidates;
}

/**
 * Writes messages as compact ones, and returns them. Each step is taken for all of them before the
 * next, which is several times faster than taking one message through every step.
 */
export function loadInBulk(loader: Loader, loads: Load[]): Message[] {
  const { sql, insertAll } = loader;
  const candidates = loads.flatMap((load) => candidatesOf(loader, load));
  const seen = new Set<string>();
  const accepted = candidates.filter(({ record: { id, filename }, group, load, given }) => {
    const { root } = load.part;
    const slots = slotsNamed(root, filename);
    const hasRival =
      seen.size + 3 > seen.add(id).add(group).add(slots).size ||
      hasFactsUnder(sql, slots, flagSource(root, filename)) ||
      sql.value(HAS_RIVAL, group, id, group, id, root, filename) !== undefined;
    if (hasRival) load.refused.push(given);
    return !hasRival;
  });

  // In the order of time, which is the order of the tables.
  accepted.sort(({ record: a }, { record: b }) => ((a.at ?? "") < (b.at ?? "") ? -1 : 1));
  const numbers = insertAll(
    "messages",
    accepted,
    accepted.map(({ group }) => group),
  );
  for (const kind of ["claims", "flags"] as const) {
    const entries: Entry[] = [];
    const groups: number[] = [];
    accepted.forEach((message, place) => {
      for (const entry of message[kind] ?? [])
        groups[entries.push(entry) - 1] = numbers[place] ?? 0;
    });
    insertAll(kind, entries, groups);
  }
  return accepted.map(({ record }) => record);
}
