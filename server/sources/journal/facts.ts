import type { GivenVerdict } from "@/lib/approvals/context";
import type { Json } from "@/lib/model/base";
import { TRIAGE_WORDS, TriageMark } from "@/lib/model/triage";
import { inWords, withActor } from "@/lib/text/words";
import { timeFields } from "@/lib/time/moment";
import type { ChainLink } from "@/server/journal/chain";
import { describeTarget } from "@/server/journal/delivery";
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
import type { StoredPin } from "@/server/journal/pins";
import type { StoredRule } from "@/server/journal/rules";
import { fieldsOf } from "@/server/platform/fields";
import { stored } from "@/server/platform/sql";
import type { Fact, Overlay, SentMessage } from "@/server/sources/batch";
import { type Common, recordFact } from "@/server/sources/values/draft";
import { partiesIn } from "@/server/sources/values/envelope";

function about(agent: string | null, at: string): Common {
  return {
    agent,
    ...timeFields(Number.isNaN(Date.parse(at)) ? null : at),
    facets: [],
    caveats: [],
  };
}

export function auditFact({ at, ...link }: ChainLink, entry: JournalEntry | null): Fact {
  const event = entry?.event;
  return recordFact(`audit ${link.seq}`, {
    kind: "audit",
    ...about(event && "agent" in event ? event.agent : null, at),
    ...link,
    action: event?.action ?? null,
    summary: event ? describeEvent(event) : "An event that this release does not know",
  });
}

/** A rule's key is also its record's id, since the hook and other rules refer to it by that. */
export function ruleFact({ id, at, ...rule }: StoredRule): Fact {
  return recordFact(id, { kind: "rules", ...about(rule.agent, at), ...rule });
}

export function pinFact({ id, at, digest, sql, ...pin }: StoredPin): Fact {
  return recordFact(id, {
    kind: "pins",
    ...about(null, at),
    ...pin,
    sql: stored<Json>(JSON.stringify(sql)),
  });
}

function deliveriesOf(entry: JournalEntry, outbox: Outbox): TrackedDelivery[] {
  return [...deliveriesById(entry).keys()].flatMap((id) => outbox.get(id) ?? []);
}

export function deliveryFacts(entry: JournalEntry, outbox: Outbox): Fact[] {
  return deliveriesOf(entry, outbox).map((tracked) => {
    const { id, delivery, state, note, changedAt } = tracked;
    return recordFact(`delivery ${id}`, {
      kind: "deliveries",
      ...about("agent" in delivery ? delivery.agent : null, changedAt),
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

/** Returns the facts that an entry adds to other records, given the state of its deliveries. */
export function effectsOf(entry: JournalEntry, outbox: Outbox, timezone: string): Fact[] {
  const { seq, at, actor, event } = entry;
  const overlay = (id: string, change: Overlay): Fact[] => [
    { type: "overlay", key: `overlay ${change.kind} ${id}`, id, overlay: change },
  ];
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
    case "followup.closed": {
      const { key: sentId, agent } = event;
      const note = `${actor} stopped waiting: ${event.note}`;
      return [{ type: "closure", key: `closure ${seq}`, sentId, agent, note }];
    }
    case "flag.resolved":
    case "claim.verified": {
      const kind = event.action === "flag.resolved" ? "flags" : "claims";
      const action = kind === "flags" ? "resolve" : "verify";
      const mark = { action, at, entry: null, until: null, duplicateOf: null } as const;
      const change = { kind, at, note: withActor(event.note, actor), mark } as const;
      return [event.id, ...(event.otherIds ?? [])].flatMap((id) => overlay(id, change));
    }
    case "debt.triaged": {
      const { triage: action, until, duplicateOf, items } = event;
      const note = event.note
        ? withActor(event.note, actor)
        : `${inWords(TRIAGE_WORDS[action])} by ${actor}`;
      const mark = { action, at, entry: seq, until, duplicateOf };
      return items.flatMap(({ kind, ids }) =>
        ids.flatMap((id) => overlay(id, { kind, at, note, mark })),
      );
    }
    case "triage.undone":
      return event.items.flatMap(({ kind, ids, was }) => {
        const change = {
          kind,
          at,
          note: was?.note ?? null,
          mark: was ? TriageMark.parse(was) : null,
        };
        return ids.flatMap((id) => overlay(id, change));
      });
    case "agent.named": {
      const { change, agent, other } = event;
      return [{ type: "naming", key: `naming ${seq}`, seq, naming: { change, agent, other, at } }];
    }
    case "incident.noted": {
      const { action, ...noted } = event;
      return [
        { type: "incident-note", key: `incident ${seq}`, seq, note: { ...noted, by: actor, at } },
      ];
    }
    case "budget.changed": {
      const { lastAudit, spent, cutoff } = event.before;
      // A change that lifts a halt is shown only once it has been written to the agent's database.
      if (event.change !== "halt" && outbox.get(`${seq}.0`)?.state !== "done") return [];
      const held = event.change === "halt" ? { by: actor, spent, cutoff } : null;
      const facts = overlay(event.budgetId, { kind: "budgets", at, lastAudit, held });
      const staysSpent = event.change === "cutoff" && (event.cutoff ?? Infinity) <= spent;
      if (event.change === "halt" || staysSpent) return facts;
      const restart = { agent: event.agent, change: event.change, by: actor, at };
      return [...facts, { type: "restart", key: `restart ${seq}`, restart }];
    }
    default:
      return [];
  }
}
