import { LONGEST_CYCLE_MS } from "@/lib/agents/pause";
import type { MeshRecord } from "@/lib/model/record";
import { closes } from "@/lib/model/triage";
import { factsAt, factsOfType, groupKeysStarting } from "@/server/index/facts";
import { overlayGroupKey } from "@/server/index/group-key";
import type { Replace, StoredRecord } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";
import type { Overlay } from "@/server/sources/batch";

export interface Overlays {
  /** Call it with the group key of each fact that is stored. */
  note: (groupKey: string) => void;
  /**
   * Whether an operator has acted on a record. It stays true even if the overlay is removed later.
   */
  isOverlaid: (entry: StoredRecord) => boolean;
  /** Wraps `replace` so that it applies the overlays before it writes. */
  before: (replace: Replace) => Replace;
}

/**
 * Applies operators' changes from the journal on top of what the sources say. A change is also
 * written to the agent's database if the record has a row, but the agent's next rebuild erases
 * that.
 */
export function overlaysIn(sql: Sql): Overlays {
  const known = new Set(groupKeysStarting(sql, "overlay:"));

  function groupKeysOf({ record, otherIds = [] }: StoredRecord): string[] {
    const ids = known.size > 0 ? [record.id, ...otherIds] : [];
    return ids
      .map((id) => overlayGroupKey(record.kind, id))
      .filter((groupKey) => known.has(groupKey));
  }

  function applyTo(entry: StoredRecord): void {
    entry.claims?.forEach(applyTo);
    entry.flags?.forEach(applyTo);
    const facts = groupKeysOf(entry).flatMap((groupKey) =>
      factsOfType("overlay", factsAt(sql, groupKey)),
    );
    // Only the latest overlay counts, whichever of the record's ids it was recorded under.
    const last = facts
      .map(({ fact }) => fact.overlay)
      .sort((a, b) => a.at.localeCompare(b.at))
      .at(-1);
    if (last) entry.record = overlay(entry.record, last);
  }

  return {
    note(groupKey) {
      if (groupKey.startsWith("overlay:")) known.add(groupKey);
    },
    isOverlaid: (entry) => groupKeysOf(entry).length > 0,
    before: (replace) => (kind, group, entries) => {
      if (known.size > 0) entries.forEach(applyTo);
      replace(kind, group, entries);
    },
  };
}

function overlay(record: MeshRecord, change: Overlay): MeshRecord {
  if (record.kind === "budgets" && change.kind === "budgets") {
    // A cycle that was under way spends past the cutoff that the halt set, however late it ends.
    const haltCutoff = Math.max(change.held?.spent ?? 0, 1);
    const hasOverrun = record.cutoff === haltCutoff && (record.spent ?? 0) > haltCutoff;
    // Any other late work shows that someone released the agent by hand, so the halt is over.
    const hasWorked =
      !hasOverrun && Date.parse(record.lastAction ?? "") > Date.parse(change.at) + LONGEST_CYCLE_MS;
    const stillHeld = record.exhausted && record.lastAudit === change.lastAudit && !hasWorked;
    return stillHeld ? { ...record, held: change.held } : record;
  }
  if (change.kind === "budgets" || (record.kind !== "flags" && record.kind !== "claims"))
    return record;

  const { mark, note } = change;
  const [isDone, doneAt] =
    record.kind === "flags"
      ? [record.resolved, record.resolvedAt]
      : [record.verified, record.verifiedAt];
  // If the agent itself closes an item that an operator has snoozed or reopened, it stays closed.
  const closedByAgent = isDone && (mark?.action === "snooze" || (doneAt ?? "") > change.at);
  if (closedByAgent && !closes(mark?.action)) return record;

  const triaged = { note, ...(mark && { triage: mark }) };
  if (record.kind === "flags") {
    const resolved = closes(mark?.action);
    return { ...record, ...triaged, resolved, resolvedAt: resolved ? (mark?.at ?? null) : null };
  }
  const [verified, refuted] = [mark?.action === "verify", mark?.action === "refute"];
  return {
    ...record,
    ...triaged,
    verified,
    refuted,
    verifiedAt: verified ? (mark?.at ?? null) : null,
  };
}
