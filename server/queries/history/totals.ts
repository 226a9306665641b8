import type { TotalName } from "@/lib/history/model";
import type { Kind } from "@/lib/model/record";

/**
 * For each total: the kind that it counts, the column that marks a record done, and when it was.
 */
export const OUTSTANDING: Record<TotalName, { kind: Kind; done: string; doneAt: string }> = {
  backlog: { kind: "messages", done: "processed", doneAt: "processedAt" },
  openFlags: { kind: "flags", done: "resolved", doneAt: "resolvedAt" },
  unverifiedClaims: { kind: "claims", done: "verified", doneAt: "verifiedAt" },
};
