import { isDeepStrictEqual } from "node:util";
import type { DecisionBody, Plan } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { select } from "@/server/index/select";
import type { EventOf } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { verdictsOf } from "@/server/journal/outbox";
import type { CommandContext } from "./context";
import type { VerdictTarget } from "./verdict-target";

/** The latest first approval of each request, by its id. */
export type FirstApprovals = ReadonlyMap<string, EventOf<"approval.first-given"> & { by: string }>;

export function followFirstApprovals(journal: Journal): FirstApprovals {
  const given = new Map<string, EventOf<"approval.first-given"> & { by: string }>();
  journal.follow((entry) => {
    const { actor, event } = entry;
    if (event.action === "approval.first-given") given.set(event.about, { ...event, by: actor });
    for (const { verdict, about } of verdictsOf(entry).map((each) => each.event))
      if (verdict !== "defer") given.delete(about);
    // An operator may have ended someone's access because it was stolen, so the approvals that were
    // given with it and still wait are dropped.
    if (event.action === "key.revoked" || event.action === "person.signed-out")
      for (const [about, { by }] of given) if (by === event.name) given.delete(about);
  });
  return given;
}

/** The rule that requires two operators for a request, and who has approved it so far. */
export function twoOperatorsFor(
  { reader, rules, firstApprovals }: CommandContext,
  { about, cid, round }: VerdictTarget,
): Plan["twoOperators"] {
  const [request] = select(reader, "approvals", `WHERE ${round ? "roundId" : "id"} = ?`, about);
  const rule = request && rules.matching(request).find(({ twoOperators }) => twoOperators);
  const first = firstApprovals.get(about);
  if (!rule) return undefined;
  const { by = null, conditions = [], input } = first?.cid === cid ? first : {};
  return { rule: ruleTitleOf(rule), firstBy: by, conditions, ...(input && { input }) };
}

/**
 * Applies a rule that requires two operators. Returns the event of a first approval, the name of
 * the first operator if this approval is the second, or null if the verdict counts by itself.
 */
export function countApproval(
  context: CommandContext,
  actor: string,
  target: VerdictTarget,
  { verdict, conditions, input }: DecisionBody,
): EventOf<"approval.first-given"> | { firstBy: string } | null {
  const required = twoOperatorsFor(context, target);
  if (!required || verdict === "deny" || verdict === "defer") return null;
  if (verdict === "reply")
    throw new Refusal(
      409,
      "A rule requires two operators here, and a reply would close the request. Approve, deny or defer it.",
    );
  const { about, cid, subject, agent } = target;
  const isSame = isDeepStrictEqual([conditions, input], [required.conditions, required.input]);
  // Both must approve the same thing, so other conditions or another edit start the count again.
  if (required.firstBy === null || !isSame) {
    const approved = { conditions, ...(input && { input }) };
    return { action: "approval.first-given", about, cid, subject, agent, ...approved };
  }
  if (required.firstBy === actor)
    throw new Refusal(
      409,
      "You have already approved this. A rule requires a different operator to approve it too.",
    );
  return { firstBy: required.firstBy };
}
