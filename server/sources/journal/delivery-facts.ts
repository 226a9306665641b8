import type { GivenVerdict } from "@/lib/approvals/context";
import { describeTarget, hasEdit } from "@/server/journal/delivery";
import type { JournalEntry } from "@/server/journal/entry";
import { describeEvent } from "@/server/journal/event";
import {
  deliveriesById,
  hasLapsed,
  isResendable,
  type Outbox,
  type RecordedVerdict,
  type TrackedDelivery,
  verdictsOf,
} from "@/server/journal/outbox";
import { fieldsOf } from "@/server/platform/fields";
import type { Fact, SentMessage } from "@/server/sources/batch";
import { recordFact } from "@/server/sources/values/draft";
import { partiesIn } from "@/server/sources/values/envelope";
import { commonFields, overlayFact } from "./facts";

function deliveriesOf(entry: JournalEntry, outbox: Outbox): TrackedDelivery[] {
  return [...deliveriesById(entry).keys()].flatMap((id) => outbox.get(id) ?? []);
}

export function deliveryFacts(entry: JournalEntry, outbox: Outbox): Fact[] {
  return deliveriesOf(entry, outbox).map((tracked) => {
    const { id, delivery, state, note, changedAt } = tracked;
    return recordFact(`delivery ${id}`, {
      kind: "deliveries",
      ...commonFields("agent" in delivery ? delivery.agent : null, changedAt),
      key: id,
      subject: describeEvent(entry.event),
      target: describeTarget(delivery),
      state,
      note,
      resendable: isResendable(tracked, outbox),
    });
  });
}

function givenVerdict(entry: RecordedVerdict, outbox: Outbox, zone: string): GivenVerdict {
  const {
    action,
    deliveries,
    session,
    timezone,
    wording,
    covers = [],
    firstBy,
    ...verdict
  } = entry.event;
  const tracked = entry.deliveryIds.flatMap((id) => outbox.get(id) ?? []);
  const times = tracked.map(({ changedAt }) => changedAt).sort();
  const operatorMessages = deliveries.filter((delivery) => delivery.type === "letter");
  const message = operatorMessages[0]?.message;
  return {
    ...verdict,
    subject: timezone === undefined ? null : verdict.subject,
    zones: timezone === undefined || timezone === zone ? null : { then: timezone, now: zone },
    isEdited: hasEdit(deliveries),
    wording: wording ?? null,
    covers,
    by: firstBy ? `${firstBy} and ${entry.actor}` : entry.actor,
    at: entry.at,
    sent: message
      ? { at: new Date(message.timestamp).toISOString(), subject: message.subject }
      : null,
    recipients: partiesIn(fieldsOf(message ?? null, "utc"), "to"),
    destinations: operatorMessages.map((operatorMessage) => ({
      agent: operatorMessage.agent,
      place: describeTarget(operatorMessage),
    })),
    deliveredAt: tracked.every(({ state }) => state === "done") ? (times.at(-1) ?? null) : null,
    error: tracked.find(({ state }) => state === "failing" || state === "dropped")?.note ?? null,
    givenUp: tracked.some(({ state }) => state === "dropped"),
    lapsed: hasLapsed(entry, outbox),
  };
}

/** Returns the `sent` fact that follow-ups are derived from, or none if no message was sent. */
function sentFacts(
  { at, actor: by }: JournalEntry,
  tracked: TrackedDelivery[],
  details: Partial<SentMessage>,
): Fact[] {
  const messages = tracked.flatMap(({ delivery, state, note }) =>
    delivery.type === "letter" ? { ...delivery, state, note } : [],
  );
  if (!messages[0]) return [];
  const { verdict_id: id, subject, session_id: session, timestamp } = messages[0].message;
  const sent: SentMessage = {
    id,
    subject,
    by,
    at,
    dueAt: null,
    conditions: [],
    approvalId: null,
    directive: null,
    ...details,
    session: session.normalize(),
    timestamp: new Date(timestamp).toISOString(),
    to: [...new Set(messages.flatMap(({ message }) => partiesIn(fieldsOf(message, "utc"), "to")))],
    deliveries: messages.map(({ agent, folder, state, note }) => ({ agent, folder, state, note })),
  };
  return [{ type: "sent", key: `sent ${id}`, sent }];
}

/** Returns the facts that an entry adds to other records, and that change with its deliveries. */
export function deliveryEffectsOf(entry: JournalEntry, outbox: Outbox, timezone: string): Fact[] {
  const { seq, at, actor, event } = entry;
  switch (event.action) {
    case "verdict.given":
    case "verdicts.given":
      return verdictsOf(entry).flatMap((recorded): Fact[] => {
        const { verdictId, session, about: approvalId, conditions = [] } = recorded.event;
        const tracked = recorded.deliveryIds.flatMap((id) => outbox.get(id) ?? []);
        const given = givenVerdict(recorded, outbox, timezone);
        return [
          { type: "verdict", key: `verdict ${verdictId}`, session, given },
          ...sentFacts(entry, tracked, { approvalId, conditions }),
        ];
      });
    case "directive.sent": {
      const { dueAt, body, about } = event;
      return sentFacts(entry, deliveriesOf(entry, outbox), { dueAt, directive: { body, about } });
    }
    case "budget.changed": {
      const { lastAudit, spent, cutoff } = event.before;
      // A change that lifts a halt is shown only once it has been written to the agent's database.
      if (event.change !== "halt" && outbox.get(`${seq}.0`)?.state !== "done") return [];
      const held = event.change === "halt" ? { by: actor, spent, cutoff } : null;
      const overlay = overlayFact(event.budgetId, { kind: "budgets", at, lastAudit, held });
      const staysSpent = event.change === "cutoff" && (event.cutoff ?? Infinity) <= spent;
      if (event.change === "halt" || staysSpent) return [overlay];
      const restart = { agent: event.agent, change: event.change, by: actor, at };
      return [overlay, { type: "restart", key: `restart ${seq}`, restart }];
    }
    default:
      return [];
  }
}
