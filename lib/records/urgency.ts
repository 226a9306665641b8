import type { Approval } from "@/lib/model/approval";

/** A text that sorts the most urgent first: open ones, by severity, then by deadline. */
export function urgencyOf({ status, severity, deadline }: Approval): string {
  const openness = status === "pending" ? 0 : status === "deferred" ? 1 : 2;
  return `${openness}${["critical", "warning", "info"].indexOf(severity)} ${deadline ?? "none"}`;
}
