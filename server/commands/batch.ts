import {
  type BatchBody,
  type BatchItem,
  type BatchResult,
  MOST_IN_BATCH,
  MOST_REPEATED_GATES,
} from "@/lib/api/commands";
import { whyAlone } from "@/lib/approvals/groups";
import { sessionToAnswerIn } from "@/lib/approvals/session-names";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import type { Approval } from "@/lib/model/kinds/approvals";
import { byId } from "@/server/index/select";
import type { Shown } from "@/server/index/shown-form";
import type { EventOf } from "@/server/journal/event";
import type { Reader } from "@/server/queries/reader";
import { recordOr404, shownOf } from "@/server/queries/record";
import { recordText } from "@/server/queries/record-text";
import { obstacleTo, operatorMessagesFor } from "./compose";
import type { CommandContext } from "./context";
import { deliverEntry } from "./deliveries";
import { numberingFrom } from "./numbering";
import { gatesReleasedBy, warningsAbout } from "./plan";
import { twoOperatorsFor } from "./two-operators";
import { verdictEvent } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

const NEEDS_TWO = "A rule requires two operators for it, so it is decided by itself.";
const TOO_LONG = "It is too long to show here, so it is decided by itself.";

/** Why a request's kind or text keeps it out of a batch. Null if neither does. */
function whyNotInBatch(
  reader: Reader,
  approval: Approval,
  shown = messageOf(reader, approval),
): string | null {
  return whyAlone(approval) ?? (shown && recordText(reader, shown.record).cut ? TOO_LONG : null);
}

function messageOf(reader: Reader, { messageId }: Approval): Shown | null {
  return messageId === null ? null : shownOf(reader, "messages", messageId);
}

export function planBatch(context: CommandContext, ids: string[]): BatchItem[] {
  const { reader } = context;
  if (ids.length > MOST_IN_BATCH)
    throw new Refusal(400, `A batch has at most ${MOST_IN_BATCH} requests.`);
  const given = { verdictId: "", actor: "", verdict: "approve", reason: null } as const;
  // Answers that go to the same session and folders release the same gates. There can be thousands,
  // so only the first such request lists them all.
  const released = new Map<string, { id: string; gates: BatchItem["releases"] }>();
  return reader.atomically(() =>
    ids
      .flatMap((id) => byId(reader, "approvals", id) ?? [])
      .map((approval) => {
        const target = verdictTargetOf(context, "approvals", approval.id);
        const deliveries = operatorMessagesFor(context, target, given);
        const session = sessionToAnswerIn(target.session);
        const key = JSON.stringify([session, deliveries.map(({ folder }) => folder)]);
        const { id, gates } = released.get(key) ?? {
          id: approval.id,
          gates: gatesReleasedBy(context, session, deliveries),
        };
        const isCut = released.has(key) && gates.length > MOST_REPEATED_GATES;
        released.set(key, { id, gates });
        const obstacle = obstacleTo(target, given.verdict, deliveries);
        const twoOperators = twoOperatorsFor(context, target);
        const message = messageOf(reader, approval);
        const closed = target.closedAs && `It is already ${target.closedAs}.`;
        return {
          approval,
          body: message?.body ?? null,
          releases: isCut ? gates.slice(0, MOST_REPEATED_GATES) : gates,
          ...(isCut && { allReleasesIn: id }),
          warnings: warningsAbout(context, target.parties, deliveries),
          obstacle:
            closed ??
            whyNotInBatch(reader, approval, message) ??
            (twoOperators && NEEDS_TWO) ??
            obstacle,
        };
      }),
  );
}

/**
 * Records one verdict on several requests as one entry. Each is checked as if it were decided by
 * itself, and one that would be refused is left out and named.
 */
export async function decideBatch(
  context: CommandContext,
  actor: string,
  { items, ...wording }: BatchBody,
): Promise<BatchResult> {
  let left: BatchResult["left"] = [];
  const entry = await context.journal.append(actor, () => {
    const numbering = numberingFrom(context.numbering);
    const events: EventOf<"verdict.given">[] = [];
    left = [];
    for (const { id, cid } of items) {
      try {
        const alone = whyNotInBatch(context.reader, recordOr404(context.reader, "approvals", id));
        if (alone !== null) throw new Refusal(409, alone);
        const target = verdictTargetOf(context, "approvals", id);
        if (events.some((each) => each.about === target.about)) continue;
        const body = { ...wording, cid, until: null };
        const event = verdictEvent({ ...context, numbering }, actor, target, body);
        if (event.action !== "verdict.given") throw new Refusal(409, NEEDS_TWO);
        event.deliveries.forEach(numbering.take);
        events.push(event);
      } catch (error) {
        // A 400 means that the verdict itself is invalid, so it fails the whole batch.
        if (!isRefusal(error) || error.status === 400) throw error;
        const subject = byId(context.reader, "approvals", id)?.subject ?? null;
        left.push({ id, subject, reason: error.message });
      }
    }
    if (events.length === 0) {
      const reasons = [...new Set(left.map(({ reason }) => reason))].slice(0, 3).join(" ");
      throw new Refusal(409, `Nothing was decided. ${reasons}`, { left });
    }
    return {
      action: "verdicts.given",
      verdicts: events,
      deliveries: events.flatMap(({ deliveries }) => deliveries),
    };
  });
  const decided = entry.event.verdicts.map(({ about }) => about);
  return { decided, left, ...(await deliverEntry(context, entry)) };
}
