import { isKind } from "@/lib/catalogue";
import { HUMAN } from "@/lib/names";
import { COORDINATION_SESSION, OPERATOR_SESSION } from "@/lib/sessions";
import { sessionAnchor } from "@/server/index/anchor";
import { tablesOf } from "@/server/index/schema";
import { select } from "@/server/index/select";
import { deriveApprovals } from "./approvals";
import { type Copy, loadCopy, placeCopy } from "./copies";
import type { Derivation } from "./derivation";
import { homeFlags } from "./flag-homes";
import { deriveMessages } from "./messages";
import { derivePlainRecord } from "./plain-record";
import { deriveTransportSession } from "./transport-sessions";

/** Brings up to date every record that rests on these anchors. Each step feeds the next. */
export function derive(derivation: Derivation, anchors: Set<string>, now: number): void {
  const { sql } = derivation;
  const ofSort = (sort: string): string[] =>
    [...anchors].filter((anchor) => anchor.startsWith(`${sort}:`));
  const fingerprints = new Set<string>();
  const loaded = new Map<string, Copy | null>();

  function touch(slot: string): void {
    const placed = sql.get<{ fingerprint: string; session: string }>(
      "SELECT fingerprint, session FROM copies WHERE slot = ?",
      slot,
    );
    if (!placed) return;
    fingerprints.add(placed.fingerprint);
    anchors.add(sessionAnchor(placed.session));
  }

  for (const anchor of ofSort("overlay")) {
    const [, kind = "", id = ""] = anchor.split(":");
    const found =
      isKind(kind) &&
      sql.get<{ _group: string }>(`SELECT _group FROM ${tablesOf(kind).records} WHERE id = ?`, id);
    if (!found) continue;
    // A record's group is its own id, a flag anchor, or its message's fingerprint.
    if (found._group === id) anchors.add(`record:${kind}:${id}`);
    else if (found._group.startsWith("flag:")) anchors.add(found._group);
    else fingerprints.add(found._group);
  }

  const gatedSessions = new Set<string>();
  for (const anchor of ofSort("record")) {
    const noteGate = (): void => {
      const gate =
        anchor.startsWith("record:gates:") &&
        select(sql, "gates", "WHERE id = ?", anchor.split(":")[2])[0];
      if (gate && gate.awaiting === HUMAN) gatedSessions.add(gate.session ?? "");
    };
    noteGate();
    derivePlainRecord(derivation, anchor);
    noteGate();
  }

  for (const slot of ofSort("slot")) {
    const copy = loadCopy(derivation, slot);
    loaded.set(slot, copy);
    touch(slot);
    for (const flag of placeCopy(sql, slot, copy)) anchors.add(flag);
    touch(slot);
  }

  for (const flag of ofSort("flag")) homeFlags(derivation, flag).forEach(touch);

  // In the order of time, which is the order of the tables.
  for (const fingerprint of [...fingerprints].sort()) {
    const copies = sql
      .all<{ slot: string }>("SELECT slot FROM copies WHERE fingerprint = ?", fingerprint)
      .flatMap(({ slot }) => loaded.get(slot) ?? loadCopy(derivation, slot) ?? [])
      // One that a new alias has moved comes back when its own anchor's turn comes.
      .filter((copy) => copy.fingerprint === fingerprint);
    deriveMessages(derivation, fingerprint, copies);
  }

  const sessions = ofSort("session").map((anchor) => anchor.slice("session:".length));
  derivation.recount();
  for (const session of sessions) deriveTransportSession(derivation, session);
  const answered = sessions.includes(OPERATOR_SESSION) ? [COORDINATION_SESSION] : [];
  for (const session of new Set([...sessions, ...gatedSessions, ...answered]))
    deriveApprovals(derivation, session, now);
}
