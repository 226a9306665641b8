import { HUMAN } from "@/lib/agents/names";
import { parseOrRefuse } from "@/lib/errors/validation";
import type { Json } from "@/lib/model/base";
import type { Approval } from "@/lib/model/kinds/approvals";
import { RequestMatchBody, type RequestRulePreview } from "@/lib/rules/model";
import { isExempt, matchesRequest } from "@/lib/rules/requests";
import { select, selectWithBodies } from "@/server/index/select";
import type { Reader } from "./reader";
import { wholeRecord } from "./record-text";

const MOST = { examined: 1000, listed: 20 };

/** The body of a request's message, with nothing cut. */
export function requestBodyOf(reader: Reader, { messageId }: Approval): Json {
  const [shown] = selectWithBodies(reader, "messages", "WHERE id = ?", messageId);
  return shown ? wholeRecord(reader, shown).body : null;
}

/** Whether an answer to a request would also release another gate of its agent. */
function releasesOthers(reader: Reader, { session, agent, gateId }: Approval): boolean {
  const other = `SELECT 1 FROM gates WHERE session = ? AND +agent = ? AND id IS NOT ?
    AND +awaiting = ? AND +status = 'waiting'`;
  return reader.get(other, session, agent, gateId, HUMAN) !== undefined;
}

/** Which of the latest requests a rule would have matched. */
export function previewRequestRule(reader: Reader, query: URLSearchParams): RequestRulePreview {
  const given = (name: string): string | null => query.get(name) || null;
  const match = parseOrRefuse(RequestMatchBody, {
    type: given("type"),
    session: given("session"),
    words: given("words"),
  });
  const [agent, action] = [given("agent"), given("action")];
  const own = `WHERE ${agent ? "agent = ?" : "? IS NULL"}`;
  const latest = `${own} ORDER BY _n DESC LIMIT ${MOST.examined}`;
  const isMatched = (request: Approval): boolean =>
    matchesRequest(match, request, match.words === null ? null : requestBodyOf(reader, request));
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
    pending: waiting.filter((request) => isMatched(request) && !isLeft(request)).length,
    exempt: matched.filter(isLeft).length,
    items: matched.slice(0, MOST.listed),
  };
}
