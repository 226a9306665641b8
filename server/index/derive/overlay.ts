import { LONGEST_CYCLE_MS } from "@/lib/pause";
import type { MeshRecord } from "@/lib/model/record";
import { overlayAnchor } from "@/server/index/anchor";
import { anchorsStarting, factsAt, only } from "@/server/index/facts";
import type { Entry, Replace } from "@/server/index/records";
import type { Overlay } from "@/server/sources/batch";
import type { Sql } from "@/server/sql";

/**
 * Lays what an operator did over what the sources say. It is written to the agent's database too
 * where there is a row, but a rebuild wipes that, and the journal remembers.
 */
export function withOverlays(sql: Sql, replace: Replace): Replace {
  let overlaid: Set<string> | undefined;

  function withItsOverlays(entry: Entry): Entry {
    overlaid ??= new Set(anchorsStarting(sql, "overlay:"));
    const { record, otherIds = [] } = entry;
    const laid = [record.id, ...otherIds]
      .map((id) => overlayAnchor(record.kind, id))
      .filter((anchor) => overlaid?.has(anchor))
      .flatMap((anchor) => only("overlay", factsAt(sql, anchor)).map(({ fact }) => fact.overlay));
    // Only the last one counts, under whichever of its ids that was recorded.
    const last = laid.sort((a, b) => a.at.localeCompare(b.at)).at(-1);
    return last ? { ...entry, record: overlay(record, last) } : entry;
  }

  return (kind, group, entries) => {
    const applies = kind === "flags" || kind === "claims" || kind === "budgets";
    replace(kind, group, applies ? entries.map(withItsOverlays) : entries);
  };
}

function overlay(record: MeshRecord, laid: Overlay): MeshRecord {
  if (record.kind === "budgets" && laid.kind === "budgets") {
    // An agent that has worked since was released by hand, and has now spent its budget itself.
    const hasWorked = Date.parse(record.lastAction ?? "") > Date.parse(laid.at) + LONGEST_CYCLE_MS;
    const stillHeld = record.exhausted && record.lastAudit === laid.lastAudit && !hasWorked;
    return stillHeld ? { ...record, held: laid.held } : record;
  }
  if (record.kind === "flags" && laid.kind === "flags") {
    return { ...record, resolved: true, resolvedAt: laid.at, note: laid.note };
  }
  if (record.kind === "claims" && laid.kind === "claims") {
    return { ...record, verified: true, verifiedAt: laid.at, note: laid.note };
  }
  return record;
}
