import type { TotalName } from "@/lib/history/model";
import type { Kind } from "@/lib/model/record";

/** Each total counts the records of a kind that are not yet `done`, which they become at `doneAt`. */
export const OUTSTANDING: Record<TotalName, { kind: Kind; done: string; doneAt: string }> = {
  backlog: { kind: "messages", done: "processed", doneAt: "processedAt" },
  openFlags: { kind: "flags", done: "resolved", doneAt: "resolvedAt" },
  unverifiedClaims: { kind: "claims", done: "verified", doneAt: "verifiedAt" },
};
