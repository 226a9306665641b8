import { setImmediate as nextTurn } from "node:timers/promises";
import { DecisionBody } from "@/lib/api/commands";
import { isRefusal } from "@/lib/errors/refusal";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { isExempt } from "@/lib/rules/requests";
import { select } from "@/server/index/select";
import { verdictsOf } from "@/server/journal/outbox";
import { cachedQuery } from "@/server/queries/cached-query";
import type { CommandContext } from "./context";
import { planFor } from "./plan";
import { verdictEvent } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

/** One call works no longer than this, so that a long inbox does not hold up leases and alerts. */
const LONGEST_CALL_MS = 400;

/** A request whose `version` changes is examined again. */
const pendingIn = cachedQuery(["approvals"], (reader) =>
  reader.all<{ id: string; version: string }>(
    `SELECT id, concat_ws(' ', id, cid, severity, agent) version FROM approvals
     WHERE status = 'pending' AND NOT toolCall ORDER BY _n`,
  ),
);

/** Returns a function that gives the verdicts of the rules on requests. Call it regularly. */
export function ruleVerdicts(context: CommandContext): () => Promise<void> {
  const { journal, reader, rules } = context;
  let examined = { ruleIds: "", requests: new Set<string>() };
  // Rules leave a deferred request to its operator, even after the deferral has ended.
  const deferred = new Set<string>();
  journal.follow((entry) => {
    for (const { event } of verdictsOf(entry))
      if (event.verdict === "defer") deferred.add(event.about).add(event.cid);
  });

  async function apply(id: string): Promise<void> {
    const [request] = select(reader, "approvals", "WHERE id = ?", id);
    if (!request || deferred.has(request.id) || deferred.has(request.cid)) return;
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
    if (releases.some((gate) => gate.id !== request.gateId)) return;
    const body = DecisionBody.parse({ verdict, reason, cid: request.cid });
    const { seq } = await journal.append(actor, () => verdictEvent(context, actor, target, body));
    // Starting each delivery now keeps verdicts from being given faster than they are written.
    void context.deliveryQueue.dispatch(({ orderedBy }) => orderedBy.seq === seq);
  }

  return async () => {
    const ruleIds = rules.onRequests().join();
    if (ruleIds === "" || !context.isIndexed()) return;
    if (ruleIds !== examined.ruleIds) examined = { ruleIds, requests: new Set() };
    const end = performance.now() + LONGEST_CALL_MS;
    const due = pendingIn(reader).filter(({ version }) => !examined.requests.has(version));
    for (const { id, version } of due) {
      await apply(id).catch((error: unknown) => {
        // The request stays with a person, or an operator or another replica has just decided it.
        if (!isRefusal(error) || error.status >= 500) throw error;
      });
      examined.requests.add(version);
      // A pause can be served between two requests.
      await nextTurn();
      if (performance.now() > end) return;
    }
  };
}
