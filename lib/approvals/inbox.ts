import { latestDeferralEnd } from "@/lib/model/deferral";
import { type Approval, TOOL_CALL } from "@/lib/model/kinds/approvals";
import type { HiddenText } from "@/lib/text/hidden-kinds";
import { isoTime, momentOf } from "@/lib/time/moment";
import { closingBy, deadlineOf, stillHolds, verdictsOn } from "./closing";
import type { Named } from "./identity";
import { verdictInWords } from "./outcome";
import type { RepeatedRequest } from "./repeated-requests";
import type { Request } from "./requests";
import type { GivenVerdict, SessionContext } from "./context";

/**
 * Makes one item of the inbox. `hasNamesake` says that another request has the same id, as when two
 * folders hold different requests under one filename. The id then includes the message's id.
 */
export function approvalOf(
  { lead, requests: repeats, closing }: RepeatedRequest,
  hasNamesake: boolean,
  context: SessionContext,
): Named<Approval> {
  const { agent, at, dateOnly, origins, subject, type, category, thread, filenames, gate } = lead;
  const { session, idOf, hasPassed } = context;
  const verdicts = verdictsOn(lead, context);
  const given = verdicts.filter((each) => !each.lapsed);
  const deferral = given.findLast((each) => each.verdict === "defer" && stillHolds(each, lead));
  const latest = repeats.at(-1) ?? lead;
  const until = !closing && deferral ? endOfDeferral(deferral, lead, latest) : null;
  const deferred = deferral && until !== null && !hasPassed(until) ? deferral : null;
  const state = closing ?? (deferred && closingBy(deferred, lead, context));
  const outdated = closing ? [] : given.filter((each) => !stillHolds(each, lead));
  const lapsed = closing ? [] : verdicts.filter((each) => each.lapsed);
  const hiddenText = new Set<HiddenText>();
  for (const { message } of repeats)
    for (const way of message?.hiddenText ?? []) hiddenText.add(way);

  const record: Approval = {
    kind: "approvals",
    id: hasNamesake ? idOf(lead.ids[0], lead.message?.id ?? null) : lead.ids[0],
    agent,
    at,
    dateOnly,
    tier: "private",
    origins,
    facets: [],
    caveats: [
      ...(lead.message?.caveats ?? []),
      ...outdated.map(
        (each) => `${verdictInWords(each)} before, but its content has changed since.`,
      ),
      ...lapsed.map(
        (each) =>
          `${verdictInWords(each)} before, but that was not delivered, and was given up: ` +
          `${each.error ?? ""}. Its file may have reached the agent all the same.`,
      ),
    ],
    hiddenText: [...hiddenText],
    cid: lead.cids[0],
    status: state?.status ?? "pending",
    subject,
    type,
    severity: latest.severity,
    category,
    toolCall: category === TOOL_CALL,
    session,
    thread,
    filenames,
    messageId: lead.message?.id ?? null,
    gateId: gate?.id ?? null,
    roundId: lead.round?.record.id ?? null,
    wording: lead.wording,
    repeats: type === "halt" ? [] : repeats.slice(1).flatMap(({ message }) => message?.id ?? []),
    count: repeats.length,
    lastAt: momentOf(latest),
    deadline: deadlineOf(lead),
    onTimeout: gate?.fallback ?? null,
    deferredUntil: deferred ? until : null,
    outcome: state?.outcome ?? null,
  };
  const otherIds = hasNamesake
    ? lead.ids.flatMap((id) => lead.keys.map((key) => idOf(id, key)))
    : lead.ids.slice(1);
  return { record, otherIds };
}

/**
 * When a deferral ends. It ends early if the deadline comes near, and at once (null) if a new
 * repeat of the request is critical.
 */
function endOfDeferral(
  { at, until, covers }: GivenVerdict,
  lead: Request,
  latest: Request,
): string | null {
  if (
    latest.severity === "critical" &&
    lead.severity !== "critical" &&
    !latest.keys.some((key) => covers.includes(key))
  )
    return null;
  const latestReturn = latestDeferralEnd(Date.parse(deadlineOf(lead) ?? ""), Date.parse(at));
  return latestReturn < Date.parse(until ?? "") ? isoTime(latestReturn) : until;
}
