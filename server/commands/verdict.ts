import { randomUUID } from "node:crypto";
import type { DecisionBody, Receipt } from "@/lib/api/commands";
import { verdictInWords } from "@/lib/approvals/outcome";
import { Refusal } from "@/lib/errors/refusal";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { MASK } from "@/lib/text/mask";
import { HOUR, momentAfter } from "@/lib/time/moment";
import { hasEdit } from "@/server/journal/delivery";
import type { EventOf } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { hasLapsed, type Outbox, type RecordedVerdict, verdictsOf } from "@/server/journal/outbox";
import { recordOr404 } from "@/server/queries/record";
import { obstacleTo, operatorMessagesFor } from "./compose";
import { assertNotPast, type CommandContext } from "./context";
import { deliverEntry } from "./deliveries";
import { countApproval, twoOperatorsFor } from "./two-operators";
import { isAsIndexed, repeatKeysOf, type VerdictTarget, verdictTargetOf } from "./verdict-target";

/**
 * Finds the last verdict on a target, other than a deferral. It reads the journal, since the index
 * can be behind. `lapsed` means that all its deliveries were dropped, so it no longer counts.
 */
export type LastVerdictOf = (
  target: VerdictTarget,
) => (RecordedVerdict & { lapsed: boolean }) | undefined;

export function followVerdicts(journal: Journal, outbox: Outbox): LastVerdictOf {
  const settled = new Map<string, RecordedVerdict>();
  journal.follow((entry) => {
    for (const given of verdictsOf(entry)) {
      const { verdict, about, subject, session, cid } = given.event;
      if (verdict === "defer") continue;
      for (const key of [`${about}\n${subject}`, `${session}\n${cid}`]) settled.set(key, given);
    }
  });
  return ({ about, subject, session, cid, round }) => {
    const given =
      settled.get(`${session}\n${cid}`) ??
      (round ? settled.get(`${about}\n${subject}`) : undefined);
    return given && { ...given, lapsed: hasLapsed(given, outbox) };
  };
}

export async function giveVerdict(
  context: CommandContext,
  actor: string,
  kind: "approvals" | "rounds",
  id: string,
  body: DecisionBody,
): Promise<Receipt> {
  const entry = await context.journal.append(actor, () =>
    verdictEvent(context, actor, verdictTargetOf(context, kind, id), body),
  );
  if (entry.event.action === "verdict.given") return deliverEntry(context, entry);
  return { failure: "A rule requires a second operator to approve it too." };
}

/**
 * Checks a verdict and composes its event, or refuses it. Call it, and read `target`, inside
 * `journal.append`, since the request can be closed while the append waits.
 */
export function verdictEvent(
  context: CommandContext,
  actor: string,
  target: VerdictTarget,
  body: DecisionBody,
): EventOf<"verdict.given" | "approval.first-given"> {
  const { verdict, conditions, reason, input } = body;
  const { about, cid, session, subject, agent, through, wording } = target;

  const earlier = context.lastVerdictOf(target);
  assertUndecided(target, earlier?.lapsed ? undefined : earlier);
  if (body.cid !== cid || !isAsIndexed(context, target)) {
    throw new Refusal(409, "The request has changed since you read it. Read it again.", { cid });
  }
  const problem = whyInvalid(target, body);
  if (problem !== null) throw new Refusal(400, problem);
  const until = verdict === "defer" ? (body.until ?? momentAfter(HOUR)) : null;
  assertNotPast(until);
  if (verdict === "approve" && target.toolCall) assertRulesLetRun(context, target, input);

  const second = countApproval(context, actor, target, body);
  if (second && "action" in second) return second;

  const verdictId = randomUUID();
  const replaces = earlier?.event.verdictId;
  const deliveries = operatorMessagesFor(context, target, {
    verdictId,
    actor: second ? `${second.firstBy} and ${actor}` : actor,
    verdict,
    reason,
    conditions,
    replaces,
    input,
  });
  const obstacle = obstacleTo(target, verdict, deliveries);
  if (obstacle !== null) throw new Refusal(422, obstacle);
  return {
    action: "verdict.given",
    verdictId,
    about,
    cid,
    session,
    filenames: target.round ? [] : target.filenames,
    subject,
    agent,
    through,
    wording,
    covers: repeatKeysOf(context, target),
    ...second,
    ...(conditions.length > 0 && { conditions }),
    timezone: context.settings.timezone,
    verdict,
    reason,
    until,
    deliveries,
  };
}

function whyInvalid({ round, toolCall }: VerdictTarget, body: DecisionBody): string | null {
  const { verdict, conditions, reason, input } = body;
  if (reason === null && verdict === "deny") return "A denial needs a reason.";
  if (reason === null && verdict === "reply") return "A reply needs words, as its reason.";
  if (conditions.length > 0 && (verdict !== "approve" || round))
    return "Only the approval of a request can have conditions.";
  if (conditions.length > 0 && toolCall)
    return "A held tool call runs at once, so it takes no conditions. Edit it instead.";
  if (input && (verdict !== "approve" || !toolCall))
    return "Only the approval of a held tool call can change its input.";
  if (input && JSON.stringify(input).includes(MASK))
    return "The input holds the mask of a secret. Reveal the secret first.";
  return null;
}

/** Refuses to approve a held call that a rule denies, or an edit that would skip a second operator. */
function assertRulesLetRun(
  context: CommandContext,
  target: VerdictTarget,
  edit: DecisionBody["input"],
): void {
  const rules = context.rules.matching(
    recordOr404(context.reader, "approvals", target.about),
    edit,
  );
  const denying = rules.find(({ action }) => action === "deny");
  if (denying)
    throw new Refusal(409, `It would not run, since a rule forbids it (${ruleTitleOf(denying)}).`);
  const shared = rules.find(({ twoOperators }) => twoOperators);
  if (shared && !twoOperatorsFor(context, target))
    throw new Refusal(
      409,
      `The edit needs two operators (${ruleTitleOf(shared)}). Deny this call, and tell the agent what to run.`,
    );
}

function assertUndecided(
  { closedAs, outcome }: VerdictTarget,
  given: RecordedVerdict | undefined,
): void {
  if (given) {
    const { actor, at, event } = given;
    const { verdict, firstBy } = event;
    const by = firstBy ? `${firstBy} and ${actor}` : actor;
    const detail = `${verdictInWords({ ...event, by, isEdited: hasEdit(event.deliveries) })} already.`;
    throw new Refusal(409, detail, { decidedBy: by, decidedAt: at, verdict });
  }
  if (closedAs !== null) {
    const detail = `It is already ${closedAs}. ${outcome?.summary ?? ""}.`;
    throw new Refusal(409, detail, { decidedBy: outcome?.by, decidedAt: outcome?.at });
  }
}
