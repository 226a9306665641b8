import { approvalsOf } from "@/lib/approvals/inbox";
import { namesUnder, timesUnder } from "@/lib/approvals/earlier-settings";
import { roundsOf } from "@/lib/approvals/rounds";
import type { GivenVerdict, SessionSituation } from "@/lib/approvals/situation";
import { proposalsOf } from "@/lib/invariants/mesh";
import { canonicalName, HUMAN } from "@/lib/names";
import { sessionToAnswerIn } from "@/lib/sessions";
import { sessionAnchor } from "@/server/index/anchor";
import { factsAt, only } from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import { NOTABLE } from "@/server/index/schema";
import { select } from "@/server/index/select";
import { firstActBetween } from "./acts";
import type { Derivation } from "./derivation";
import { haltsKnownTo } from "./halts";

/** Two requests that differ only in what is masked or cut must not be taken for repeats. */
const TRUE_WORDS = `
  SELECT coalesce(
    (SELECT concat(record ->> 'subject', body) FROM originals WHERE kind = 'messages' AND id = :id),
    (SELECT _body FROM messages WHERE id = :id))`;

const TRUE_SUBJECT =
  "SELECT record ->> 'subject' FROM originals WHERE kind = 'messages' AND id = ?";

/** The approvals and consensus rounds of one session, and how they stand against the invariants. */
export function deriveApprovals(derivation: Derivation, session: string, now: number): void {
  const { sql, replace } = derivation;
  const gates = select(
    sql,
    "gates",
    "WHERE session IS ? AND +awaiting = ? ORDER BY _tie",
    session || null,
    HUMAN,
  );
  const notable = select(
    sql,
    "messages",
    `INDEXED BY notable_messages WHERE session = ? AND ${NOTABLE} ORDER BY _tie`,
    session,
  );
  // A vote or a gate can refer to any message of the session.
  const messages =
    gates.length > 0 || notable.some(({ consensus }) => consensus !== null)
      ? select(sql, "messages", "WHERE session = ? ORDER BY _tie", session)
      : notable;
  const answeredIn = sessionToAnswerIn(session);
  const elsewhere = `INDEXED BY notable_messages WHERE session = ? AND ${NOTABLE} AND "from" = ?`;
  const verdicts = verdictsIn(derivation, session);
  const situation: SessionSituation = {
    session,
    messages,
    gates,
    fromHuman: [
      ...notable.filter(({ from }) => from === HUMAN),
      ...(answeredIn === session ? [] : select(sql, "messages", elsewhere, answeredIn, HUMAN)),
    ],
    verdicts: verdicts.filter(({ lapsed }) => !lapsed),
    lapsedVerdicts: verdicts.filter(({ lapsed }) => lapsed),
    actedBetween: (agent, after, before) => firstActBetween(sql, agent, after, before),
    bodyOf: ({ id }) =>
      sql.get<{ _body: string | null }>("SELECT _body FROM messages WHERE id = ?", id)?._body ?? "",
    wordsOf: ({ id }) => sql.value<string | null>(TRUE_WORDS, { id }) ?? "",
    haltOf: haltsKnownTo(derivation, now),
    idOf,
    namesOf: namesUnder(derivation.aliases),
    timesOf: timesUnder(verdicts),
    subjectOf: ({ id, subject, caveats }) =>
      (caveats.length > 0 ? sql.value<string | null>(TRUE_SUBJECT, id) : null) ?? subject,
    now,
  };
  const rounds = roundsOf(situation);
  const approvals = approvalsOf(situation, rounds);
  const derived = { rounds, approvals, proposals: proposalsOf(situation, rounds, approvals) };
  for (const kind of ["rounds", "approvals", "proposals"] as const) {
    replace(kind, sessionAnchor(session), derived[kind]);
  }
}

/** Oldest first, with every agent under its canonical name. */
function verdictsIn({ sql, aliases }: Derivation, session: string): GivenVerdict[] {
  const named = (name: string): string => canonicalName(name, aliases);
  return only("verdict", factsAt(sql, sessionAnchor(session)))
    .map(({ fact: { given } }) => ({
      ...given,
      agent: given.agent && named(given.agent),
      recipients: given.recipients.map(named),
      destinations: given.destinations.map((each) => ({ ...each, agent: named(each.agent) })),
    }))
    .sort((a, b) => a.at.localeCompare(b.at));
}

/** Approvals also change with no change in their session: as time passes, and as agents resume. */
export function reviewApprovals(derivation: Derivation, now: number): void {
  const { sql } = derivation;
  const haltOf = haltsKnownTo(derivation, now);
  const due = (at: string | null): boolean => at !== null && Date.parse(at) <= now;
  const open = select(sql, "approvals", "WHERE status IN ('pending', 'deferred')").filter(
    ({ deadline, deferredUntil, type, agent }) =>
      due(deadline) || due(deferredUntil) || (type === "halt" && !haltOf(agent ?? "").halted),
  );
  for (const session of new Set(open.map((approval) => approval.session))) {
    deriveApprovals(derivation, session, now);
  }
}
