import { LONGEST_CYCLE_MS } from "@/lib/agents/pause";
import type { Budget } from "@/lib/model/kinds/budgets";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Flag } from "@/lib/model/kinds/flags";
import type { MeshRecord } from "@/lib/model/record";
import { closes } from "@/lib/model/triage";
import { factsAt, factsOfType, groupKeysStarting } from "@/server/index/facts";
import { overlayGroupKey } from "@/server/index/group-key";
import type { Replace, StoredRecord } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";
import type { Overlay } from "@/server/sources/batch";

type HaltOverlay = Extract<Overlay, { kind: "budgets" }>;
type TriageOverlay = Exclude<Overlay, HaltOverlay>;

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
    if (known.size === 0) return [];
    // Merged agents' budget shows one of their rows, and a halt of another row does not apply to it.
    const isOneOfSeveral = record.kind === "budgets" && record.origins.length > 1;
    return [record.id, ...(isOneOfSeveral ? [] : otherIds)]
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
  if (change.kind === "budgets")
    return record.kind === "budgets" ? withHalt(record, change) : record;
  return record.kind === "flags" || record.kind === "claims" ? withTriage(record, change) : record;
}

/** Marks a budget as held by an operator's halt, for as long as that halt stands. */
function withHalt(budget: Budget, { at, held, lastAudit }: HaltOverlay): Budget {
  // A cycle that was under way spends past the cutoff that the halt set, however late it ends.
  const haltCutoff = Math.max(held?.spent ?? 0, 1);
  const hasOverrun = budget.cutoff === haltCutoff && (budget.spent ?? 0) > haltCutoff;
  // Any other late work shows that someone released the agent by hand, so the halt is over.
  const hasWorked =
    !hasOverrun && Date.parse(budget.lastAction ?? "") > Date.parse(at) + LONGEST_CYCLE_MS;
  const stillHeld = budget.exhausted && budget.lastAudit === lastAudit && !hasWorked;
  return stillHeld ? { ...budget, held } : budget;
}

function withTriage(record: Flag | Claim, { at, mark, note }: TriageOverlay): Flag | Claim {
  const isDone = record.kind === "flags" ? record.resolved : record.verified;
  const doneAt = record.kind === "flags" ? record.resolvedAt : record.verifiedAt;
  // If the agent itself closes an item that an operator has snoozed or reopened, it stays closed.
  const closedByAgent = isDone && (mark?.action === "snooze" || (doneAt ?? "") > at);
  if (closedByAgent && !closes(mark?.action)) return record;

  const triaged = { note, ...(mark && { triage: mark }) };
  const markedAt = mark?.at ?? null;
  if (record.kind === "flags") {
    const resolved = closes(mark?.action);
    return { ...record, ...triaged, resolved, resolvedAt: resolved ? markedAt : null };
  }
  const verified = mark?.action === "verify";
  const refuted = mark?.action === "refute";
  return { ...record, ...triaged, verified, refuted, verifiedAt: verified ? markedAt : null };
}
