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

/**
 * Updates every record that depends on these group keys. Each step adds work for the later ones.
 */
export function derive(derivation: Derivation, groupKeys: Set<string>, now: number): void {
  const { sql, expand } = derivation;
  const keysOfType = (type: string): string[] =>
    [...groupKeys].filter((groupKey) => groupKey.startsWith(`${type}:`));
  const fingerprints = new Set<string>();

  /**
   * Marks a copy for deriving, with all copies of the same name, since their ids depend on each
   * other.
   */
  function touch(location: string): void {
    const placed = sql.all<{ fingerprint: string; session: string }>(
      "SELECT fingerprint, session FROM copies WHERE name = (SELECT name FROM copies WHERE location = ?)",
      location,
    );
    for (const { fingerprint, session } of placed) {
      fingerprints.add(fingerprint);
      groupKeys.add(sessionGroupKey(session));
    }
  }

  for (const groupKey of keysOfType("compact")) expand("_n = ?", groupKey.split(":")[1]);
  const changedClaims = new Set(keysOfType("claim"));
  for (const groupKey of keysOfType("overlay")) {
    const [, kind = "", id = ""] = groupKey.split(":");
    if (!isKind(kind)) continue;
    const group = sql.value<string | number>(
      `SELECT _group FROM ${tablesOf(kind).records} WHERE ${hasId(kind)}`,
      { id: currentId(sql, kind, id) },
    );
    // `_group` is the group key of a record's facts or, for a claim or flag, its message's row
    // number.
    if (typeof group === "string") groupKeys.add(group);
    if (typeof group !== "number") continue;
    expand("_n = ?", group);
    const message = "SELECT _group, session FROM messages WHERE _n = ?";
    for (const [fingerprint, session] of sql.rows<[string, string]>(message, group)) {
      fingerprints.add(fingerprint);
      // The session's record counts its open flags.
      groupKeys.add(sessionGroupKey(session));
    }
  }

  const gatedSessions = new Set<string>();
  deriveRuns(derivation, keysOfType("run"), keysOfType("record:runs"));
  for (const groupKey of keysOfType("record")) {
    if (groupKey.startsWith("record:runs:")) continue;
    const noteGate = (): void => {
      const gate =
        groupKey.startsWith("record:gates:") &&
        select(sql, "gates", "WHERE _group = ?", groupKey)[0];
      if (gate && gate.awaiting === HUMAN) gatedSessions.add(gate.session ?? "");
    };
    noteGate();
    derivePlainRecord(derivation, groupKey);
    noteGate();
  }

  // Expanding a compact message that has gained another copy adds to `groupKeys` during this loop.
  for (const location of groupKeys) {
    if (!location.startsWith("location:")) continue;
    const copy = loadCopy(derivation, location);
    if (copy) expand("_group = ? OR id = ?", copy.fingerprint, copy.name);
    touch(location);
    for (const flag of placeCopy(sql, location, copy)) groupKeys.add(flag);
    touch(location);
  }

  for (const flag of keysOfType("flag")) attachFlags(derivation, flag).forEach(touch);

  for (const claim of keysOfType("claim")) {
    // Every claim of a changed file is among these, and few of them have a stray row.
    if (changedClaims.has(claim) || factsAt(sql, claim).length > 0)
      deriveStrayClaims(derivation, claim).forEach(touch);
  }

  for (const groupKey of keysOfType("group")) fingerprints.add(groupKey.slice("group:".length));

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

  const sessions = keysOfType("session").map((groupKey) => groupKey.slice("session:".length));
  derivation.recount();
  for (const session of sessions) deriveTransportSession(derivation, session);
  const postponed = keysOfType("requests").map((groupKey) => groupKey.slice("requests:".length));
  const decided = groupBy(keysOfType("verdict"), sessionOfVerdict);
  if (groupKeys.has(PRESENCE)) forgetPresence(sql);
  const affected = [
    ...sessions.flatMap(sessionsAffectedBy),
    ...gatedSessions,
    ...postponed,
    ...decided.keys(),
  ];
  for (const session of new Set(affected))
    deriveApprovals(derivation, session, { now, verdictKeys: decided.get(session) });
  for (const groupKey of keysOfType("sent")) deriveFollowUps(derivation, groupKey);
}
