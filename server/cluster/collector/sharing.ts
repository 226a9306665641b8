import type { Tier } from "@/lib/model/base";
import { levelOf } from "@/lib/model/tier";
import type { Fact, Part } from "@/server/sources/batch";

/** A file's name can say much, such as which sessions there are. */
export function mayNamePart({ table }: Part, shares: Tier): boolean {
  return shares === "private" || table !== null;
}

/**
 * A fact as it may leave the host, or null. Below `private` the rules are those of an export, but
 * for the bare signs that an operator needs: that an agent is alive, paused, or cannot be read.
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
