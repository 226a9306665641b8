import type { Kind, MeshRecord } from "@/lib/model/record";

/** The kinds that have few open records, so that history can store the state of every one. */
export const STANDING_KINDS = ["agents", "budgets", "pauses", "gates", "approvals"] as const;
export type StandingKind = (typeof STANDING_KINDS)[number];

export function isStandingKind(kind: Kind): kind is StandingKind {
  return STANDING_KINDS.some((each) => each === kind);
}

/** The one value of a record that history follows. Heartbeats and other edits do not change it. */
export function stateOf(record: MeshRecord): string | null {
  switch (record.kind) {
    case "agents":
      return record.retired ? "retired" : record.status;
    case "approvals":
    case "rounds":
      return record.status;
    case "gates":
      return record.status ?? "unknown";
    case "budgets":
      return `${record.spent ?? "?"}${record.cutoff === null ? ", no limit" : ` of ${record.cutoff}`}`;
    case "pauses":
      return "paused";
    case "messages":
      return record.processed === null ? null : record.processed ? "processed" : "unprocessed";
    case "flags":
      return record.resolved ? "resolved" : "open";
    case "claims":
      if (record.verified) return "verified";
      return record.refuted ? "refuted" : "unverified";
    case "predictions":
      return record.outcome ?? "untested";
    case "lessons":
      return record.promotionStatus ?? "not promoted";
    default:
      return null;
  }
}

/** Whether a record of one of the `STANDING_KINDS` is still current, and not closed. */
export function stands(record: MeshRecord): boolean {
  if (record.kind === "gates") return record.status === "waiting";
  if (record.kind === "approvals")
    return record.status === "pending" || record.status === "deferred";
  return true;
}
