import { randomUUID } from "node:crypto";
import type { DecisionBody } from "@/lib/api/commands";
import { verdictInWords } from "@/lib/approvals/outcome";
import { Refusal } from "@/lib/errors/refusal";
import { HOUR } from "@/lib/time/moment";
import type { JournalEntry } from "@/server/journal/entry";
import type { EventOf } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { hasLapsed, type Outbox } from "@/server/journal/outbox";
import { operatorMessagesFor, obstacleTo } from "./compose";
import type { CommandContext } from "./context";
import { isAsIndexed, type VerdictTarget } from "./verdict-target";

type Given = JournalEntry<EventOf<"verdict.given">>;

/** Finds the last verdict on a target. It reads the journal, since the index can be behind. */
export type LastVerdictOf = (target: VerdictTarget) => (Given & { lapsed: boolean }) | undefined;

export function followVerdicts(journal: Journal, outbox: Outbox): LastVerdictOf {
  const settled = new Map<string, Given>();
  journal.follow(({ event, ...entry }) => {
    if (event.action !== "verdict.given" || event.verdict === "defer") return;
    for (const key of [`${event.about}\n${event.subject}`, `${event.session}\n${event.cid}`])
      settled.set(key, { ...entry, event });
  });
  return ({ about, subject, session, cid, round }) => {
    const given =
      settled.get(`${session}\n${cid}`) ??
      (round ? settled.get(`${about}\n${subject}`) : undefined);
    return given && { ...given, lapsed: hasLapsed(given, outbox) };
  };
}

export function giveVerdict(
  context: CommandContext,
  settled: LastVerdictOf,
  actor: string,
  target: VerdictTarget,
  body: DecisionBody,
): Promise<JournalEntry> {
  const { verdict, reason } = body;
  const { about, cid, session, subject, agent, through, wording, repeats: covers } = target;

  return context.journal.append(actor, () => {
    const earlier = settled(target);
    assertUndecided(target, earlier?.lapsed ? undefined : earlier);
    if (body.cid !== cid || !isAsIndexed(context, target)) {
      throw new Refusal(409, "The request has changed since you read it. Read it again.", { cid });
    }
    if (reason === null && (verdict === "deny" || verdict === "reply")) {
      throw new Refusal(
        400,
        verdict === "deny" ? "A denial needs a reason." : "A reply needs words, as its reason.",
      );
    }
    const until =
      verdict === "defer" ? (body.until ?? new Date(Date.now() + HOUR).toISOString()) : null;
    if (until !== null && Date.parse(until) <= Date.now())
      throw new Refusal(400, "That time has passed.");

    const verdictId = randomUUID();
    const replaces = earlier?.event.verdictId;
    const deliveries = operatorMessagesFor(context, target, {
      verdictId,
      actor,
      verdict,
      reason,
      replaces,
    });
    const obstacle = obstacleTo(target, verdict, deliveries);
    if (obstacle !== null) throw new Refusal(422, obstacle);
    const filenames = target.round ? [] : target.filenames;
    const event = {
      verdictId,
      about,
      cid,
      session,
      filenames,
      subject,
      agent,
      through,
      wording,
      covers,
      timezone: context.settings.timezone,
    };
    return { action: "verdict.given", ...event, verdict, reason, until, deliveries };
  });
}

function assertUndecided({ closedAs, outcome }: VerdictTarget, given: Given | undefined): void {
  if (given) {
    const {
      actor: by,
      at,
      event: { verdict },
    } = given;
    const detail = `${verdictInWords({ verdict, by })} already, at ${at}.`;
    throw new Refusal(409, detail, { decidedBy: by, decidedAt: at, verdict });
  }
  if (closedAs !== null) {
    const detail = `It is already ${closedAs}. ${outcome?.summary ?? ""}.`;
    throw new Refusal(409, detail, { decidedBy: outcome?.by, decidedAt: outcome?.at });
  }
}
