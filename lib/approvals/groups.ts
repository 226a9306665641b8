import { groupsOf } from "@/lib/data/groups";
import type { Approval } from "@/lib/model/kinds/approvals";

export interface RequestGroup {
  /** What its requests have in common, in words. */
  label: string;
  requests: Approval[];
}

/** Why a request must be read and decided by itself. Null if it can be one of a batch. */
export function whyAlone({ category, hiddenText, roundId }: Approval): string | null {
  if (category === "tool-call") return "A held tool call is decided by itself.";
  if (roundId !== null) return "A consensus round is decided by itself, with its votes in view.";
  return hiddenText.length > 0 ? "It holds hidden text, so it is decided by itself." : null;
}

/**
 * Groups the requests of one type whose subjects differ only in their figures, and then those that
 * one agent made in one session. A last group has all that can be decided together.
 */
export function similarRequests(pending: Approval[]): RequestGroup[] {
  const all = pending.filter((request) => whyAlone(request) === null);
  const groups: RequestGroup[] = [];
  for (const labelOf of [
    ({ subject }: Approval) => subject.replace(/\d+/g, "…"),
    ({ agent, session }: Approval) => `From ${agent ?? "an agent"} in ${session}`,
  ]) {
    const rest = all.filter(
      (request) => !groups.some(({ requests }) => requests.includes(request)),
    );
    for (const requests of groupsOf(rest, (request) => `${request.type} ${labelOf(request)}`))
      if (requests.length > 1) groups.push({ label: labelOf(requests[0]), requests });
  }
  groups.sort((a, b) => b.requests.length - a.requests.length);
  const hasMore = all.length > (groups[0]?.requests.length ?? 1);
  return hasMore ? [...groups, { label: "All together", requests: all }] : groups;
}
