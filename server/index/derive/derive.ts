import { HUMAN } from "@/lib/agents/names";
import { COORDINATION_SESSION, OPERATOR_SESSION } from "@/lib/approvals/session-names";
import { isKind } from "@/lib/records/catalogue";
import { PRESENCE, sessionAnchor } from "@/server/index/group-key";
import { currentId, hasId } from "@/server/index/other-ids";
import { tablesOf } from "@/server/index/schema";
import { select } from "@/server/index/select";
import { deriveApprovals } from "./approvals";
import { type Copy, loadCopy, placeCopy } from "./copies";
import type { Derivation } from "./derivation";
import { flagRowsAt, homeFlags } from "./flag-messages";
import { deriveMessages } from "./messages";
import { derivePlainRecord } from "./plain-record";
import { forgetPresence } from "./roster";
import { deriveTransportSession } from "./transport-sessions";

/** Brings up to date every record that rests on these anchors. Each step feeds the next. */
export function derive(derivation: Derivation, anchors: Set<string>, now: number): void {
  const { sql, expand } = derivation;
  const ofSort = (sort: string): string[] =>
    [...anchors].filter((anchor) => anchor.startsWith(`${sort}:`));
  const fingerprints = new Set<string>();
  const loaded = new Map<string, Copy | null>();

  /** A copy's namesakes are derived with it, since their ids depend on one another. */
  function touch(slot: string): void {
    const placed = sql.all<{ fingerprint: string; session: string }>(
      "SELECT fingerprint, session FROM copies WHERE name = (SELECT name FROM copies WHERE slot = ?)",
      slot,
    );
    for (const { fingerprint, session } of placed) {
      fingerprints.add(fingerprint);
      anchors.add(sessionAnchor(session));
    }
  }

  for (const anchor of ofSort("compact")) expand("_n = ?", anchor.split(":")[1]);
  for (const anchor of ofSort("overlay")) {
    const [, kind = "", id = ""] = anchor.split(":");
    if (!isKind(kind)) continue;
    const group = sql.value<string | number>(
      `SELECT _group FROM ${tablesOf(kind).records} WHERE ${hasId(kind)}`,
      { id: currentId(sql, kind, id) },
    );
    // A record's group is the anchor of its facts, or else the row number of its message.
    if (typeof group === "string") anchors.add(group);
    if (typeof group !== "number") continue;
    expand("_n = ?", group);
    fingerprints.add(sql.value("SELECT _group FROM messages WHERE _n = ?", group) ?? "");
  }

  const gatedSessions = new Set<string>();
  for (const anchor of ofSort("record")) {
    const noteGate = (): void => {
      const gate =
        anchor.startsWith("record:gates:") && select(sql, "gates", "WHERE _group = ?", anchor)[0];
      if (gate && gate.awaiting === HUMAN) gatedSessions.add(gate.session ?? "");
    };
    noteGate();
    derivePlainRecord(derivation, anchor);
    noteGate();
  }

  // A compact message that turns out to have another copy adds its anchors during this loop.
  for (const slot of anchors) {
    if (!slot.startsWith("slot:")) continue;
    const copy = loadCopy(derivation, slot);
    if (copy) expand("_group = ? OR id = ?", copy.fingerprint, copy.name);
    loaded.set(slot, copy);
    touch(slot);
    for (const flag of placeCopy(sql, slot, copy)) anchors.add(flag);
    touch(slot);
  }

  for (const flag of ofSort("flag")) homeFlags(derivation, flag).forEach(touch);

  for (const anchor of ofSort("group")) fingerprints.add(anchor.slice("group:".length));

  // In the order of time, which is the order of the tables.
  const emptied: string[] = [];
  for (const fingerprint of [...fingerprints].sort()) {
    const copies = sql
      .all<{ slot: string }>("SELECT slot FROM copies WHERE fingerprint = ?", fingerprint)
      .flatMap(({ slot }) => loaded.get(slot) ?? loadCopy(derivation, slot) ?? [])
      // One that a new alias has moved comes back when its own anchor's turn comes.
      .filter((copy) => copy.fingerprint === fingerprint)
      .map((copy) => ({ ...copy, flagRows: flagRowsAt(sql, copy.slot) }));
    if (copies.length > 0) deriveMessages(derivation, fingerprint, copies);
    else emptied.push(fingerprint);
  }
  // These come last, so that a message which was edited is seen to change, and not to go and come.
  for (const fingerprint of emptied) deriveMessages(derivation, fingerprint, []);

  const sessions = ofSort("session").map((anchor) => anchor.slice("session:".length));
  derivation.recount();
  for (const session of sessions) deriveTransportSession(derivation, session);
  const answered = sessions.includes(OPERATOR_SESSION) ? [COORDINATION_SESSION] : [];
  const decided = new Set(ofSort("requests").map((anchor) => anchor.slice("requests:".length)));
  if (anchors.has(PRESENCE)) forgetPresence(sql);
  for (const session of new Set([...sessions, ...gatedSessions, ...answered, ...decided]))
    deriveApprovals(derivation, session, { now, hasNewVerdicts: decided.has(session) });
}
