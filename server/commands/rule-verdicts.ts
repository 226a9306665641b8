import { DecisionBody } from "@/lib/api/commands";
import { isRefusal } from "@/lib/errors/refusal";
import type { Approval } from "@/lib/model/kinds/approvals";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { isExempt } from "@/lib/rules/requests";
import { select } from "@/server/index/select";
import { verdictsOf } from "@/server/journal/outbox";
import { cachedQuery } from "@/server/queries/cached-query";
import type { CommandContext } from "./context";
import { planFor } from "./plan";
import { verdictEvent } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

/** One call looks at no more than this, so that a long inbox does not hold up a pause. */
const MOST_AT_ONCE = 20;

const pendingIn = cachedQuery(["approvals"], (reader) =>
  select(reader, "approvals", "WHERE status = 'pending' AND NOT toolCall ORDER BY _n"),
);

/** Returns a function that gives the verdicts of the rules on requests. Call it regularly. */
export function ruleVerdicts(context: CommandContext): () => Promise<void> {
  const { journal, reader, rules } = context;
  let examined = { ruleIds: "", requests: new Set<string>() };
  const versionOf = ({ id, cid, severity, agent }: Approval): string =>
    [id, cid, severity, agent].join(" ");
  // Rules leave a deferred request to its operator, even after the deferral has ended.
  const deferred = new Set<string>();
  journal.follow((entry) => {
    for (const { event } of verdictsOf(entry))
      if (event.verdict === "defer") deferred.add(event.about).add(event.cid);
  });

  async function apply(request: Approval): Promise<void> {
    if (deferred.has(request.id) || deferred.has(request.cid)) return;
    const matching = rules.matching(request);
    const [rule] = ["deny", "ask", "allow"].flatMap((each) =>
      matching.filter(({ action }) => action === each),
    );
    if (!rule || rule.action === "ask") return;
    const verdict = rule.action === "allow" ? "approve" : "deny";
    const target = verdictTargetOf(context, "approvals", request.id);
    // A request with an earlier verdict is back because an operator gave up its delivery.
    if (isExempt(request, verdict) || context.lastVerdictOf(target)) return;
    const actor = `${rule.by}'s rule ${rule.id.slice(0, 8)}`;
    const reason = `${rule.by} made the rule: ${ruleTitleOf(rule)}.`;
    const { releases } = planFor(context, target, { actor, verdict, reason });
    if (releases.some(({ id }) => id !== request.gateId)) return;
    const body = DecisionBody.parse({ verdict, reason, cid: request.cid });
    await journal.append(actor, () => verdictEvent(context, actor, target, body));
  }

  return async () => {
    const ruleIds = rules.onRequests().join();
    if (ruleIds === "" || !context.isIndexed()) return;
    if (ruleIds !== examined.ruleIds) examined = { ruleIds, requests: new Set() };
    const due = pendingIn(reader).filter((request) => !examined.requests.has(versionOf(request)));
    for (const request of due.slice(0, MOST_AT_ONCE)) {
      await apply(request).catch((error: unknown) => {
        // The request stays with a person, or an operator or another replica has just decided it.
        if (!isRefusal(error) || error.status >= 500) throw error;
      });
      examined.requests.add(versionOf(request));
    }
  };
}
