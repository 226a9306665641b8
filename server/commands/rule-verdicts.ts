import { setImmediate as nextTurn } from "node:timers/promises";
import { HUMAN } from "@/lib/agents/names";
import { isReported } from "@/lib/agents/place";
import { DecisionBody } from "@/lib/api/commands";
import { COORDINATION_SESSION, OPERATOR_SESSION } from "@/lib/approvals/session-names";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import type { Approval } from "@/lib/model/kinds/approvals";
import { covers } from "@/lib/model/kinds/pauses";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { isExempt } from "@/lib/rules/requests";
import { select } from "@/server/index/select";
import { verdictsOf } from "@/server/journal/outbox";
import type { StoredRule } from "@/server/journal/rules";
import { cachedQuery } from "@/server/queries/cached-query";
import { agentIdOf } from "@/server/queries/names";
import type { CommandContext } from "./context";
import { planFor } from "./plan";
import { giveVerdict, verdictEvent } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

/** One call works no longer than this, so that a long inbox does not keep it going after a stop. */
const LONGEST_CALL_MS = 400;

/**
 * Lists the pending requests and the deferred held calls. One whose `version` changes is examined
 * again. The version says whether the agent waits at none, one or several gates in the session of
 * the answer, since a rule gives no answer that would release another request's gate.
 */
const pendingIn = cachedQuery(["approvals", "gates"], (reader) =>
  reader.all<{ id: string; version: string }>(
    `SELECT id, concat_ws(' ', id, cid, severity, agent, waits) version FROM approvals
     LEFT JOIN (
       SELECT agent waiter, session waitsIn, min(count(*), 2) waits FROM gates
       WHERE status = 'waiting' AND awaiting = ? GROUP BY agent, session
     ) ON waiter = agent AND waitsIn = iif(session = ?, ?, session)
     WHERE status IN ('pending', 'deferred') AND (status = 'pending' OR toolCall) ORDER BY _n`,
    HUMAN,
    COORDINATION_SESSION,
    OPERATOR_SESSION,
  ),
);

function isHeldByHook({ origins }: Approval): boolean {
  return origins.every(({ folder }) => isReported(folder));
}

/** A refusal means that the request is left to a person, or has just been decided. */
function ignoreRefusal(error: unknown): void {
  if (!isRefusal(error) || error.status >= 500) throw error;
}

/** A hook gives up a held call when its agent is paused, so an approval would no longer run it. */
export async function denyPausedCalls(context: CommandContext): Promise<void> {
  const { reader } = context;
  const pauses = context.pauses();
  if (pauses.length === 0) return;
  const held = select(reader, "approvals", "WHERE status IN ('pending', 'deferred') AND toolCall");
  for (const { id, cid, agent } of held.filter(isHeldByHook)) {
    const pause = pauses.find((each) => covers(each, agent));
    if (!pause) continue;
    const reason = "The agent was paused while this call was held.";
    const body = DecisionBody.parse({ verdict: "deny", reason, cid });
    const actor = pause.by ? `${pause.by}'s pause` : "a pause";
    await giveVerdict(context, actor, "approvals", id, body).catch(ignoreRefusal);
  }
}

/** Returns a function that gives the verdicts of the rules. Call it regularly. */
export function ruleVerdicts(context: CommandContext): () => Promise<void> {
  const { journal, reader, rules } = context;
  let examined = { ruleSet: "", requests: new Set<string>() };
  // A request is examined once two calls have found it, since its answer may be read a moment later.
  let foundBefore = new Set<string>();
  // Rules leave a deferred request to its operator, even after the deferral has ended.
  const deferred = new Set<string>();
  journal.follow((entry) => {
    for (const { event } of verdictsOf(entry))
      if (event.verdict === "defer") deferred.add(event.about).add(event.cid);
  });

  /** The rule that decides a request now, if one does. Of those that match, the strictest counts. */
  function decidingRule(request: Approval): StoredRule | undefined {
    const wasDeferred = deferred.has(request.id) || deferred.has(request.cid);
    // A held call is denied all the same, since no approval could run it.
    if (wasDeferred && !request.toolCall) return undefined;
    const matching = rules.matching(request);
    const [rule] = ["deny", "ask", "allow"].flatMap((each) =>
      matching.filter(({ action }) => action === each),
    );
    if (request.toolCall)
      return rule?.action === "deny" && isHeldByHook(request) ? rule : undefined;
    return rule?.action === "ask" ? undefined : rule;
  }

  async function apply(id: string): Promise<void> {
    const [request] = select(reader, "approvals", "WHERE id = ?", id);
    const rule = request && decidingRule(request);
    if (!rule) return;
    const verdict = rule.action === "allow" ? "approve" : "deny";
    if (isExempt(request, verdict)) return;
    const actor = `${rule.by}'s rule ${rule.id.slice(0, 8)}`;
    const reason = `${rule.by} made the rule: ${ruleTitleOf(rule)}.`;
    const body = DecisionBody.parse({ verdict, reason, cid: request.cid });
    const { seq } = await journal.append(actor, () => {
      // While this append waited, an operator may have changed the rules or deferred the request.
      if (decidingRule(request) !== rule) throw new Refusal(409, "The rule no longer decides it.");
      const target = verdictTargetOf(context, "approvals", id);
      // A request with an earlier verdict is back because an operator gave up its delivery.
      if (context.lastVerdictOf(target)) throw new Refusal(409, "It has had a verdict.");
      const { releases } = planFor(context, target, { actor, verdict, reason });
      if (releases.some((gate) => gate.id !== request.gateId))
        throw new Refusal(409, "An answer would release another request's gate.");
      return verdictEvent(context, actor, target, body);
    });
    // Starting each delivery now keeps verdicts from being given faster than they are written.
    void context.deliveryQueue.dispatch(({ orderedBy }) => orderedBy.seq === seq);
  }

  /** A rule's id with the agent that it applies to now, which a merge or a split can change. */
  function versionOfRule(id: string): string {
    const name = rules.get(id)?.agent;
    return [id, name && agentIdOf(reader, name)].join(" ");
  }

  return async () => {
    const ruleSet = rules.deciding().map(versionOfRule).join();
    if (ruleSet === "" || !context.isIndexed()) return;
    if (ruleSet !== examined.ruleSet) examined = { ruleSet, requests: new Set() };
    const end = performance.now() + LONGEST_CALL_MS;
    const found = pendingIn(reader).filter(({ version }) => !examined.requests.has(version));
    const due = found.filter(({ id }) => foundBefore.has(id));
    foundBefore = new Set(found.map(({ id }) => id));
    for (const { id, version } of due) {
      // The answer to a request can be in any agent's folder.
      if (context.loadingPlaces().length > 0) return;
      await apply(id).catch(ignoreRefusal);
      examined.requests.add(version);
      // Yield to the event loop, so that a long inbox does not delay an operator's pause.
      await nextTurn();
      if (performance.now() > end) return;
    }
  };
}
