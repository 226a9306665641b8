import { type Aliases, canonicalName, HUMAN, UNKNOWN } from "@/lib/agents/names";
import { requestTypeOf } from "@/lib/approvals/asking";
import { isSameJson } from "@/lib/data/json";
import type { Message } from "@/lib/model/kinds/messages";
import { strictest } from "@/lib/model/tier";
import { hiddenTextIn } from "@/lib/text/hidden";
import { timeFields } from "@/lib/time/moment";
import { originsOf } from "@/server/index/facts";
import type { StoredRecord } from "@/server/index/records";
import type { Envelope, MessageFile } from "@/server/sources/batch";
import { claimsOf, flagsOf } from "./claims-and-flags";
import { clustersOf } from "./clusters";
import type { Copy } from "./copies";
import { type Derivation, distinct, firstOf } from "./derivation";
import { excerptOf } from "./excerpt";
import { idsBeforeMerging, idsOf } from "./message-ids";

/** Derives the messages, with their claims and flags, from the copies that share a fingerprint. */
export function deriveMessages(derivation: Derivation, fingerprint: string, copies: Copy[]): void {
  const entries = clustersOf(copies).map((cluster, place) =>
    messageEntryOf(
      [...idsOf(derivation, cluster, place), ...idsBeforeMerging(derivation, cluster, copies)],
      cluster,
      derivation.aliases,
    ),
  );
  derivation.replace("messages", fingerprint, entries);
}

export function messageEntryOf(
  [id = "", ...otherIds]: string[],
  copies: [Copy, ...Copy[]],
  aliases: Aliases,
): StoredRecord<Message> {
  const message = messageOf(id, otherIds[0] ?? id, copies, aliases);
  const claims = claimsOf({ message, otherIds }, copies);
  const flags = flagsOf({ message, otherIds }, copies);
  const read = (firstOf(copies, (copy) => copy.file) ?? firstOf(copies, (copy) => copy.attachment))
    ?.fact.file;
  const body = read?.body ?? null;
  const { subject, fromAsWritten, toAsWritten, type, thread, session, filename } = message;
  const written = [subject, fromAsWritten, toAsWritten, type, thread, session, filename];
  message.hiddenText = hiddenTextIn([written, read?.text === undefined ? read : null], read?.text);
  message.excerpt = excerptOf(body);
  message.asks = requestTypeOf(message);
  message.claimCount = claims.length;
  message.flagCount = flags.length;
  return { record: message, body, otherIds, claims, flags };
}

/** What is amiss in a copy's rows, and cannot be made up for by a file. */
function rowCaveatsOf({ rows }: Copy): string[] {
  const [first, ...others] = rows;
  if (!first) return [];
  const { envelope, processed } = first.fact;
  const repeats = others.filter(({ part }) => part.path === first.part.path);
  const differ = repeats.some(
    ({ fact }) => fact.processed !== processed || !isSameJson(fact.envelope, envelope),
  );
  return [
    ...envelope.caveats.filter((caveat) => /^processed(_at)? /.test(caveat)),
    ...(differ
      ? [`${repeats.length + 1} rows have this session and filename, and they differ.`]
      : []),
  ];
}

function messageOf(
  id: string,
  legacyId: string,
  copies: [Copy, ...Copy[]],
  aliases: Aliases,
): Message {
  const [{ envelope }] = copies;
  const files = copies.flatMap(({ file }) => file ?? []);
  const rows = copies.flatMap((copy) => copy.rows);
  const file = files[0]?.fact.file;
  const inRows = rows.map(({ fact }) => fact.envelope);
  const envelopes = [...copies.map((copy) => copy.envelope), ...inRows];
  const first = <F extends keyof Envelope>(field: F): NonNullable<Envelope[F]> | null =>
    firstOf(envelopes, (each) => each[field] ?? null);

  const from = canonicalName(first("fromAsWritten") ?? UNKNOWN, aliases);
  const addressed = distinct(copies.flatMap((copy) => copy.envelope.toAsWritten));
  const toAsWritten =
    addressed.length > 0 ? addressed : distinct(inRows.flatMap((row) => row.toAsWritten));
  const unprocessed = rows.filter(({ fact }) => fact.processed === false);
  const session = envelope.session.normalize();
  const signature = from === HUMAN ? weakestSignature(files.map(({ fact }) => fact.file)) : null;

  return {
    kind: "messages",
    id,
    agent: from,
    ...timeFields(first("at")),
    tier: strictest(rows.map(({ fact }) => fact.tier)),
    origins: originsOf([
      ...files,
      ...copies.flatMap(({ attachment }) => attachment ?? []),
      ...rows,
    ]),
    facets: distinct(rows.flatMap(({ fact }) => fact.facets)),
    caveats: distinct([...envelope.caveats, ...copies.flatMap(rowCaveatsOf)]),
    session,
    filename: envelope.filename,
    filenames: distinct(copies.map((copy) => copy.envelope.filename)),
    from,
    to: distinct(toAsWritten.map((name) => canonicalName(name, aliases))).filter(
      (name) => name !== UNKNOWN,
    ),
    fromAsWritten: first("fromAsWritten"),
    toAsWritten,
    type: first("type"),
    subject: first("subject"),
    excerpt: null,
    turn: first("turn"),
    thread: first("thread") ?? session,
    parentThread: first("parentThread"),
    inResponseTo: distinct(files.flatMap(({ fact }) => fact.file.inResponseTo)),
    urgency: first("urgency"),
    // The mesh's indexer writes 0 for a SETL that it cannot read, so the file's value is preferred.
    setl: file ? file.setl : first("setl"),
    ackRequired: first("ackRequired"),
    expiresAt: first("expiresAt"),
    taskState: firstOf(inRows, (row) => row.taskState) ?? first("taskState"),
    actionGate: file?.actionGate ?? null,
    processed: unprocessed.length > 0 ? false : firstOf(rows, ({ fact }) => fact.processed),
    processedAt: firstOf(rows, ({ fact }) => fact.processedAt),
    unprocessedBy: distinct(
      unprocessed.flatMap(({ part }) => (part.owner ? canonicalName(part.owner, aliases) : [])),
    ),
    cid: file
      ? (file.cids.find((cid) => cid === first("statedCid")) ?? file.cids[0])
      : first("statedCid"),
    cidVerified: firstOf(copies, cidVerified),
    asks: null,
    severity: file?.severity ?? null,
    category: file?.category ?? null,
    consensus: file?.consensus ?? null,
    signature,
    verdictId: signature === "valid" ? (file?.verdictId ?? null) : null,
    hiddenText: [],
    claimCount: 0,
    flagCount: 0,
    legacyId,
  };
}

/** Every copy contributes fields, so a message counts as signed only if all of its files are. */
function weakestSignature(files: MessageFile[]): Message["signature"] {
  const signatures = files.map(({ signature }) => signature);
  if (signatures.includes("invalid")) return "invalid";
  return signatures.length === 0 || signatures.includes("unsigned") ? "unsigned" : "valid";
}

function cidVerified({ file, rows }: Copy): boolean | null {
  if (!file) return null;
  const stated = file.fact.file.statedCid ?? firstOf(rows, ({ fact }) => fact.envelope.statedCid);
  return stated === null
    ? null
    : file.fact.file.cids.includes(stated.replace(/^sha256:/, "").toLowerCase());
}
