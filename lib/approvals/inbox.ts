import type { Approval, Round } from "@/lib/model/approval";
import { momentOf } from "@/lib/moment";
import {
  answerTo,
  type Closing,
  closingBy,
  deadlineOf,
  lapseOf,
  stillHolds,
  verdictsOn,
} from "./closing";
import { returnBefore } from "./deferral";
import type { Named } from "./identity";
import { verdictInWords } from "./outcome";
import { type Request, requestsOf } from "./requests";
import type { GivenVerdict, SessionSituation } from "./situation";

/** Every request of a session, open or not. Repeats are one item until something closes them. */
export function approvalsOf(
  situation: SessionSituation,
  rounds: Named<Round>[],
): Named<Approval>[] {
  const groups = new Map<string, Request[]>();
  for (const request of requestsOf(situation, rounds)) {
    const group = groups.get(request.repeats) ?? [];
    groups.set(request.repeats, group);
    group.push(request);
  }

  const approvals: Named<Approval>[] = [];
  const ids = new Set<string>();
  for (const rest of groups.values()) {
    for (let lead = rest[0]; lead; lead = rest[0]) {
      const { closing, length } = episodeOf(lead, rest, rounds, situation);
      const approval = approvalOf(lead, rest.splice(0, length), closing, situation);
      // An id outlives edits to its file. Two folders can hold different requests under one name.
      const isTaken = ids.has(approval.id);
      if (isTaken) approval.id = situation.idOf(approval.id, lead.message?.id ?? null);
      ids.add(approval.id);
      const otherIds = isTaken
        ? lead.ids.flatMap((id) => lead.keys.map((key) => situation.idOf(id, key)))
        : lead.ids.slice(1);
      approvals.push({ record: approval, otherIds });
    }
  }
  return approvals;
}

/** How many of the repeats, from the lead on, belong together, and what closed them. */
function episodeOf(
  lead: Request,
  all: Request[],
  rounds: Named<Round>[],
  situation: SessionSituation,
): { closing: Closing | null; length: number } {
  const lapse = lapseOf(lead, all, rounds, situation);
  // Halts after a restart are a new request, and an answer to that one does not reach back.
  const end = lead.type === "halt" ? lapse?.through : null;
  const repeats = end ? all.filter(({ at }) => at === null || at <= end) : all;
  const answered = repeats.findIndex((request) => answerTo(request, situation));
  const closing = answerTo(repeats[answered] ?? lead, situation) ?? lapse;
  if (!closing) return { closing, length: repeats.length };
  const covered = repeats.findLastIndex((each) =>
    closing.through === null
      ? closing.outcome.by !== null && answerTo(each, situation)?.outcome.at === closing.outcome.at
      : each.at !== null && each.at <= closing.through,
  );
  // An expiry is one repeat's own. Those that have expired too go with it.
  const last =
    closing.status === "expired"
      ? repeats.findLastIndex((each) => lapseOf(each, [], rounds, situation))
      : covered;
  return { closing, length: Math.max(answered, last, 0) + 1 };
}

function approvalOf(
  lead: Request,
  repeats: Request[],
  closing: Closing | null,
  situation: SessionSituation,
): Approval {
  const { agent, at, dateOnly, origins, subject, type, category, thread, filenames, gate } = lead;
  const { session, now } = situation;
  const given = verdictsOn(lead, situation.verdicts);
  const deferral = given.findLast((each) => each.verdict === "defer" && stillHolds(each, lead));
  const latest = repeats.at(-1) ?? lead;
  const until = !closing && deferral ? endOf(deferral, lead, latest) : null;
  const deferred = deferral && until !== null && Date.parse(until) > now ? deferral : null;
  const state = closing ?? (deferred && closingBy(deferred, lead, situation));
  const outdated = closing ? [] : given.filter((each) => !stillHolds(each, lead));
  const lapsed = closing ? [] : verdictsOn(lead, situation.lapsedVerdicts);

  return {
    kind: "approvals",
    id: lead.ids[0],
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
    hiddenText: [...new Set(repeats.flatMap(({ message }) => message?.hiddenText ?? []))],
    cid: lead.cids[0],
    status: state?.status ?? "pending",
    subject,
    type,
    severity: latest.severity,
    category,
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
}

/** A deferral must not sleep through an emergency: a deadline that comes near, or a critical repeat. */
function endOf({ at, until, covers }: GivenVerdict, lead: Request, latest: Request): string | null {
  if (
    latest.severity === "critical" &&
    lead.severity !== "critical" &&
    !latest.keys.some((key) => covers.includes(key))
  )
    return null;
  const latestReturn = returnBefore(Date.parse(deadlineOf(lead) ?? ""), Date.parse(at));
  return latestReturn < Date.parse(until ?? "") ? new Date(latestReturn).toISOString() : until;
}
