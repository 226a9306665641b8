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

/** Which of the latest requests a rule would have matched. */
export function previewRequestRule(reader: Reader, query: URLSearchParams): RequestRulePreview {
  const given = (name: string): string | null => query.get(name) || null;
  const match = parseOrRefuse(RequestMatchBody, {
    type: given("type"),
    session: given("session"),
    words: given("words"),
  });
  const [agent, action] = [given("agent"), given("action")];
  const latest = `WHERE ${agent ? "agent = ?" : "? IS NULL"} ORDER BY _n DESC LIMIT ${MOST.examined}`;
  const requests = select(reader, "approvals", latest, agent);
  const matched = requests.filter((request) =>
    matchesRequest(match, request, match.words === null ? null : requestBodyOf(reader, request)),
  );
  const decided = matched.filter(
    (request) => action === "ask" || !isExempt(request, action === "deny" ? "deny" : "approve"),
  );
  return {
    examined: requests.length,
    total: matched.length,
    pending: decided.filter(({ status }) => status === "pending").length,
    exempt: matched.length - decided.length,
    items: matched.slice(0, MOST.listed),
  };
}
