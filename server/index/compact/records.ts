import { type Aliases, HUMAN } from "@/lib/agents/names";
import { isSameJson } from "@/lib/data/json";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import type { Message } from "@/lib/model/kinds/messages";
import { momentOf } from "@/lib/time/moment";
import { copyOf } from "@/server/index/derive/copies";
import { idsOfLoneRow } from "@/server/index/derive/message-ids";
import { messageEntryOf } from "@/server/index/derive/messages";
import type { FactOf } from "@/server/index/facts";
import { childIdOf } from "@/server/index/id";
import type { StoredRecord } from "@/server/index/records";
import { needsNoMaskOrCut } from "@/server/index/shown-form";
import type { BulkMessage, Part } from "@/server/sources/batch";
import { keyOf } from "@/server/sources/values/draft";

/**
 * A message is compact if it is one row in one database, under a filename that its folder has only
 * once, and has nothing to mask. Its records then say all that its facts would, so the facts are
 * not stored. This file turns its rows into records, and the records back into facts.
 */

export type RowFact = FactOf<"message-row" | "claim-row" | "flag-row">;

export interface CompactEntry extends StoredRecord<Message> {
  group: string;
  claims: StoredRecord<Claim>[];
  flags: StoredRecord<Flag>[];
}

/** A database's table of messages, with the `parts.id` of its messages, claims and flags tables. */
export interface SourceTables {
  part: Part;
  partIds: Record<"messages" | "claims" | "flags", number | undefined>;
}

/** Builds a compact message's records. Returns null if its facts could not be rebuilt from them. */
export function compactEntryOf(
  given: BulkMessage,
  { part, partIds }: SourceTables,
  aliases: Aliases,
): CompactEntry | null {
  const { fact } = given;
  const copy = copyOf("", [{ part, fact }], aliases);
  if (!copy) return null;
  const { record, otherIds = [] } = messageEntryOf(idsOfLoneRow(copy, aliases), [copy], aliases);
  const lacksThread = fact.envelope.thread === null;
  const { id: messageId, agent, at, dateOnly, session, filename: source } = record;
  const isKeptWhole =
    // The column `operatorNumber` needs a record's origins, which a compact one does not store.
    record.from !== HUMAN &&
    isSameJson(factsOf({ record, lacksThread })[0], fact) &&
    // The filename must be recoverable from the key. See `filenameInKey` in store.ts.
    fact.key.split("\n")[1] === source &&
    source !== "" &&
    source === source.normalize() &&
    needsNoMaskOrCut("messages", record) &&
    needsNoMaskOrCut("claims", given.claims) &&
    needsNoMaskOrCut("flags", { source, flags: given.flags });
  if (!isKeptWhole) return null;

  // The fields are listed one by one, since spreading an object is several times slower.
  const claims = given.claims.map((row): StoredRecord<Claim> => {
    const { tier, key, text, confidence, basis, verified, verifiedAt, note } = row;
    const [id = "", ...others] = [messageId, ...otherIds].map((each) =>
      childIdOf("claims", each, `0 ${key}`),
    );
    // prettier-ignore
    const claim: Claim = {
      kind: "claims", id, agent, at, dateOnly, tier, origins: [], facets: [], caveats: [], key, text,
      confidence, basis, verified, senderSaysVerified: null, verifiedAt, note, messageId, session,
      refuted: false,
    };
    return { record: claim, otherIds: others, part: partIds.claims };
  });
  const flags = given.flags.map(({ tier, text, resolved, resolvedAt }): StoredRecord<Flag> => {
    const [id = "", ...others] = [messageId, ...otherIds].map((each) =>
      childIdOf("flags", each, `0 ${text}`),
    );
    // prettier-ignore
    const flag: Flag = {
      kind: "flags", id, agent, at, dateOnly, tier, origins: [], facets: [], caveats: [], text,
      source, resolved, resolvedAt, note: null, messageId, session,
    };
    return { record: flag, otherIds: others, part: partIds.flags };
  });
  record.origins = [];
  record.claimCount = claims.length;
  record.flagCount = flags.length;
  const group = copy.fingerprint;
  return { record, otherIds, lacksThread, part: partIds.messages, group, claims, flags };
}

/** Rebuilds the facts of a compact message. The message's own fact comes first. */
export function factsOf({
  record,
  lacksThread,
  claims = [],
  flags = [],
}: StoredRecord<Message>): RowFact[] {
  const { session, filename, fromAsWritten, toAsWritten, type, subject, turn, urgency } = record;
  const { parentThread, setl, ackRequired, expiresAt, taskState, caveats } = record;
  const { processed, processedAt, facets, tier } = record;
  const at = momentOf(record);
  const thread = lacksThread ? null : record.thread;
  // prettier-ignore
  const envelope = {
    session, filename, at, fromAsWritten, toAsWritten, type, subject, turn, thread, parentThread,
    urgency, setl, ackRequired, expiresAt, taskState, statedCid: record.cid, caveats,
  };
  const place = keyOf(session, filename);
  const facts: RowFact[] = [
    { type: "message-row", key: place, envelope, processed, processedAt, facets, tier },
  ];
  for (const { record: each } of claims) {
    const { key, text, confidence, basis, verified, senderSaysVerified, verifiedAt, note } = each;
    const { caveats, facets, tier } = each;
    // prettier-ignore
    const claim = { key, text, confidence, basis, verified, senderSaysVerified, verifiedAt, note, caveats };
    facts.push({
      type: "claim-row",
      key: keyOf(place, key),
      session,
      filename,
      claim,
      facets,
      tier,
    });
  }
  for (const { record: each } of flags) {
    const { text, resolved, resolvedAt, facets, tier } = each;
    const key = keyOf(filename, text);
    facts.push({
      type: "flag-row",
      key,
      source: filename,
      text,
      resolved,
      resolvedAt,
      facets,
      tier,
    });
  }
  return facts;
}
