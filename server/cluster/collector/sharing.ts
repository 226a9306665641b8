import type { Tier } from "@/lib/model/base";
import { levelOf } from "@/lib/model/tier";
import type { Fact, Part } from "@/server/sources/batch";

/**
 * Whether the name of a part (a file or a table) may leave the host when none of its facts do. File
 * names are private, since they reveal sessions.
 */
export function mayNamePart({ table }: Part, shares: Tier): boolean {
  return shares === "private" || table !== null;
}

/**
 * Returns a fact as it may leave the host, or null if it may not. Below `private`, the rules of an
 * export apply, except that operators still learn whether an agent is alive, paused or unreadable.
 */
export function asShared(fact: Fact, shares: Tier): Fact | null {
  if (shares === "private") return fact;
  if (fact.type === "report") return { ...fact, report: { ...fact.report, caveats: [] } };
  if (fact.type === "record") {
    const { draft } = fact;
    if (draft.kind === "sources") return fact;
    if (draft.kind === "problems") return draft.scope === "source" ? fact : null;
    if (draft.kind === "pauses") return { ...fact, draft: { ...draft, reason: null } };
  }
  if (levelOf(fact.tier ?? "private") > levelOf(shares)) return null;
  if (fact.type !== "message-row") return fact;
  return { ...fact, envelope: { ...fact.envelope, subject: null, caveats: [] } };
}
