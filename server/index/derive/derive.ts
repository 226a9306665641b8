import { HUMAN } from "@/lib/agents/names";
import { sessionsAffectedBy } from "@/lib/approvals/session-names";
import { groupBy } from "@/lib/data/groups";
import { isKind } from "@/lib/model/record";
import { factsAt } from "@/server/index/facts";
import { PRESENCE, sessionGroupKey, sessionOfVerdict } from "@/server/index/group-key";
import { currentId, hasId } from "@/server/index/other-ids";
import { tablesOf } from "@/server/index/schema";
import { select } from "@/server/index/select";
import { deriveApprovals } from "./approvals";
import { loadCopy, placeCopy } from "./copies";
import type { Derivation } from "./derivation";
import { attachFlags, flagRowsAt } from "./flag-messages";
import { deriveFollowUps } from "./followups";
import { deriveMessages } from "./messages";
import { derivePlainRecord } from "./plain-record";
import { forgetPresence } from "./roster";
import { deriveRuns } from "./runs";
import { deriveStrayClaims, strayClaimsOf } from "./stray-claims";
import { deriveTransportSession } from "./transport-sessions";

/** What one call of `derive` has still to do. Each step adds to it for the later ones. */
interface Work {
  groupKeys: Set<string>;
  /** The fingerprints of the copies whose messages must be derived. */
  fingerprints: Set<string>;
}

function keysOfType({ groupKeys }: Work, type: string): string[] {
  return [...groupKeys].filter((groupKey) => groupKey.startsWith(`${type}:`));
}

/** Returns what follows `TYPE:` in each group key of a type. */
function namesOfType(work: Work, type: string): string[] {
  return keysOfType(work, type).map((groupKey) => groupKey.slice(type.length + 1));
}

/**
 * Updates every record that depends on these group keys. Besides those of `groupKeyOf`, there are
 * three types that no fact has: `compact:N` for the compact message with a row number,
 * `group:FINGERPRINT` for the messages with a fingerprint, and `requests:SESSION`.
 */
export function derive(derivation: Derivation, groupKeys: Set<string>, now: number): void {
  const work: Work = { groupKeys, fingerprints: new Set() };
  for (const n of namesOfType(work, "compact")) derivation.expand("_n = ?", n);
  const changedClaims = new Set(keysOfType(work, "claim"));
  queueOverlaidRecords(derivation, work);

  deriveRuns(derivation, keysOfType(work, "run"), keysOfType(work, "record:runs"));
  const gatedSessions = derivePlainRecords(derivation, work);

  placeCopiesAndRows(derivation, work, changedClaims);
  deriveQueuedMessages(derivation, work);

  const sessions = namesOfType(work, "session");
  derivation.recount();
  for (const session of sessions) deriveTransportSession(derivation, session);

  if (groupKeys.has(PRESENCE)) forgetPresence(derivation.sql);
  const decided = groupBy(keysOfType(work, "verdict"), sessionOfVerdict);
  const affected = [
    ...sessions.flatMap(sessionsAffectedBy),
    ...gatedSessions,
    ...namesOfType(work, "requests"),
    ...decided.keys(),
  ];
  for (const session of new Set(affected))
    deriveApprovals(derivation, session, { now, verdictKeys: decided.get(session) });
  for (const groupKey of keysOfType(work, "sent")) deriveFollowUps(derivation, groupKey);
}

/** Queues the records that an operator has acted on, since overlays are applied while deriving. */
function queueOverlaidRecords({ sql, expand }: Derivation, work: Work): void {
  for (const name of namesOfType(work, "overlay")) {
    const [kind = "", id = ""] = name.split(":");
    if (!isKind(kind)) continue;
    const group = sql.value<string | number>(
      `SELECT _group FROM ${tablesOf(kind).records} WHERE ${hasId(kind)}`,
      { id: currentId(sql, kind, id) },
    );
    // `_group` is the group key of a record's facts or, for a claim or flag, its message's row
    // number.
    if (typeof group === "string") work.groupKeys.add(group);
    if (typeof group !== "number") continue;
    expand("_n = ?", group);
    queueMessages(work, sql.rows("SELECT _group, session FROM messages WHERE _n = ?", group));
  }
}

/** Queues messages with their sessions, whose records count the messages and their open flags. */
function queueMessages(work: Work, messages: [fingerprint: string, session: string][]): void {
  for (const [fingerprint, session] of messages) {
    work.fingerprints.add(fingerprint);
    work.groupKeys.add(sessionGroupKey(session));
  }
}

/** Returns the sessions in which a gate that awaits `human` has come, changed or gone. */
function derivePlainRecords(derivation: Derivation, work: Work): string[] {
  const sessionsOfGates = (): string[] =>
    keysOfType(work, "record:gates")
      .flatMap((groupKey) => select(derivation.sql, "gates", "WHERE _group = ?", groupKey))
      .flatMap(({ awaiting, session }) => (awaiting === HUMAN ? (session ?? "") : []));
  const before = sessionsOfGates();
  for (const groupKey of keysOfType(work, "record"))
    if (!groupKey.startsWith("record:runs:")) derivePlainRecord(derivation, groupKey);
  return [...before, ...sessionsOfGates()];
}

/** Works out which message each changed copy, flag row and stray claim belongs to, and queues it. */
function placeCopiesAndRows(derivation: Derivation, work: Work, changedClaims: Set<string>): void {
  const { sql, expand } = derivation;
  // The ids of copies with the same name depend on each other, so they are queued together.
  const namesakes = `SELECT fingerprint, session FROM copies
    WHERE name = (SELECT name FROM copies WHERE location = ?)`;
  const queueCopy = (location: string): void => queueMessages(work, sql.rows(namesakes, location));

  // Expanding a compact message that has gained another copy adds to `groupKeys` during this loop.
  for (const location of work.groupKeys) {
    if (!location.startsWith("location:")) continue;
    const copy = loadCopy(derivation, location);
    if (copy) expand("_group = ? OR id = ?", copy.fingerprint, copy.name);
    queueCopy(location);
    for (const groupKey of placeCopy(sql, location, copy)) work.groupKeys.add(groupKey);
    queueCopy(location);
  }
  for (const flag of keysOfType(work, "flag")) attachFlags(derivation, flag).forEach(queueCopy);
  for (const claim of keysOfType(work, "claim")) {
    // Every claim of a changed file is among these, and few of them have a stray row.
    if (changedClaims.has(claim) || factsAt(sql, claim).length > 0)
      deriveStrayClaims(derivation, claim).forEach(queueCopy);
  }
}

function deriveQueuedMessages(derivation: Derivation, work: Work): void {
  const { sql } = derivation;
  const fingerprints = new Set([...work.fingerprints, ...namesOfType(work, "group")]);
  // Fingerprints sort by time, which is the order in which the tables are stored. Each copy is
  // loaded a second time, since the files of one commit may not fit in memory together.
  const emptied: string[] = [];
  for (const fingerprint of [...fingerprints].sort()) {
    const copies = sql
      .all<{ location: string }>("SELECT location FROM copies WHERE fingerprint = ?", fingerprint)
      .flatMap(({ location }) => loadCopy(derivation, location) ?? [])
      // Skip a copy whose fingerprint a new alias has changed. Its own group key derives it later.
      .filter((copy) => copy.fingerprint === fingerprint)
      .map((copy) => ({
        ...copy,
        flagRows: flagRowsAt(sql, copy.location),
        strayClaims: strayClaimsOf(sql, copy),
      }));
    if (copies.length > 0) deriveMessages(derivation, fingerprint, copies);
    else emptied.push(fingerprint);
  }
  // Remove emptied groups last, so that an edited message shows as changed, not removed and added.
  for (const fingerprint of emptied) deriveMessages(derivation, fingerprint, []);
}
