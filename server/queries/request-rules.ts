import { HUMAN } from "@/lib/agents/names";
import { parseOrRefuse } from "@/lib/errors/validation";
import type { Json } from "@/lib/model/base";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { RequestMatch } from "@/lib/model/kinds/rules";
import { RequestMatchBody, type RequestRulePreview } from "@/lib/rules/model";
import { isExempt, matchesRequest } from "@/lib/rules/requests";
import { select, selectWithBodies } from "@/server/index/select";
import { agentIdIn } from "./names";
import type { Reader } from "./reader";
import { wholeRecord } from "./record-text";

const MOST = { examined: 1000, listed: 20 };

/** The body of a request's message, with nothing cut. Its secrets are masked unless `reveal` is set. */
export function requestBodyOf(
  reader: Reader,
  { messageId }: Approval,
  { reveal = false } = {},
): Json {
  const [shown] = selectWithBodies(reader, "messages", "WHERE id = ?", messageId);
  return shown ? wholeRecord(reader, shown, { reveal }).body : null;
}

function fits(reader: Reader, match: RequestMatch, request: Approval): boolean {
  return matchesRequest(
    match,
    request,
    match.words === null ? null : requestBodyOf(reader, request),
  );
}

/** Whether an answer to a request would also release another gate of its agent. */
function releasesOthers(reader: Reader, { session, agent, gateId }: Approval): boolean {
  const other = `SELECT 1 FROM gates WHERE session = ? AND +agent = ? AND id IS NOT ?
    AND +awaiting = ? AND +status = 'waiting'`;
  return reader.get(other, session, agent, gateId, HUMAN) !== undefined;
}

/** Returns a test for whether a rule in force keeps a request from being approved by another. */
function stricterRulesIn(reader: Reader): (request: Approval) => boolean {
  const rules = select(reader, "rules", "WHERE NOT removed AND action != 'allow'").filter(
    ({ until }) => Date.parse(until ?? "") > Date.now(),
  );
  return (request) =>
    rules.some(
      ({ agent, request: match }) =>
        match !== null &&
        (agent === null || agent === request.agent) &&
        fits(reader, match, request),
    );
}

/** Which of the latest requests a rule would have matched. */
export function previewRequestRule(reader: Reader, query: URLSearchParams): RequestRulePreview {
  const given = (name: string): string | null => query.get(name) || null;
  const match = parseOrRefuse(RequestMatchBody, {
    type: given("type"),
    session: given("session"),
    words: given("words"),
  });
  const agent = agentIdIn(reader, query);
  const action = given("action");
  const own = `WHERE ${agent ? "agent = ?" : "? IS NULL"}`;
  const latest = `${own} ORDER BY _n DESC LIMIT ${MOST.examined}`;
  const isMatched = (request: Approval): boolean => fits(reader, match, request);
  const isOverruled = action === "allow" ? stricterRulesIn(reader) : (): boolean => false;
  const isLeft = (request: Approval): boolean =>
    action !== "ask" &&
    (isExempt(request, action === "deny" ? "deny" : "approve") || releasesOthers(reader, request));
  const requests = select(reader, "approvals", latest, agent);
  const matched = requests.filter(isMatched);
  // A rule applies to every request that waits, and not only to the latest.
  const waiting = select(reader, "approvals", `${own} AND status = 'pending'`, agent);
  return {
    examined: requests.length,
    total: matched.length,
    pending: waiting.filter(
      (request) => isMatched(request) && !isLeft(request) && !isOverruled(request),
    ).length,
    exempt: matched.filter(isLeft).length,
    items: matched.slice(0, MOST.listed),
  };
}
