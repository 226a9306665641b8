import { sessionAnchor } from "@/server/index/anchor";
import { type Copy, loadCopy, placeCopy } from "./copies";
import type { Derivation } from "./derivation";
import { homeFlags } from "./flag-homes";
import { deriveMessages } from "./messages";
import { derivePlainRecord } from "./plain-record";
import { deriveTransportSession } from "./transport-sessions";

/** Brings up to date every record that rests on these anchors. Each step feeds the next. */
export function derive(derivation: Derivation, anchors: Set<string>): void {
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

  for (const anchor of ofSort("record")) derivePlainRecord(derivation, anchor);

  for (const slot of ofSort("slot")) {
    const copy = loadCopy(derivation, slot);
    loaded.set(slot, copy);
    touch(slot);
    for (const flag of placeCopy(sql, slot, copy)) anchors.add(flag);
    touch(slot);
  }

  for (const flag of ofSort("flag")) homeFlags(derivation, flag).forEach(touch);

  for (const fingerprint of fingerprints) {
    const copies = sql
      .all<{ slot: string }>("SELECT slot FROM copies WHERE fingerprint = ?", fingerprint)
      .flatMap(({ slot }) => loaded.get(slot) ?? loadCopy(derivation, slot) ?? []);
    deriveMessages(derivation, fingerprint, copies);
  }

  for (const anchor of ofSort("session")) deriveTransportSession(derivation, anchor);
}
