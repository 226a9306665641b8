import { tieBreakOf } from "@/lib/list/match";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Message } from "@/lib/model/kinds/messages";
import type { Proposal } from "@/lib/model/kinds/proposals";
import type { Round } from "@/lib/model/kinds/rounds";
import { answerTo, lapseOf } from "./closing";
import type { Named } from "./identity";
import { approvalOf } from "./inbox";
import { proposalOfRequest, proposalOfRound } from "./proposals";
import {
  type JudgedRequest,
  type RepeatedRequest,
  type RepeatedRequests,
  repeatedRequestsOf,
} from "./repeated-requests";
import { gateOf, type Request, requestOfGate, requestOfMessage, requestOfRound } from "./requests";
import type { HeldRound } from "./rounds";
import { type SessionChanges, sessionInputs } from "./session-inputs";
import { sessionRounds } from "./session-rounds";
import type { SessionStore } from "./context";
import { tracking } from "./tracking";

type Result = Named<Approval | Round | Proposal>;

export interface Judgement {
  /** The records that are new, or may have changed. */
  written: Result[];
  removed: Result["record"][];
}

export interface JudgedSession {
  /**
   * The first call must be given all the session's gates and verdicts, and every message that asks,
   * votes or is from `human`.
   */
  update: (changes: SessionChanges) => Judgement;
  size: () => number;
}

/**
 * Keeps one session's rounds, approvals and proposals up to date, recomputing only what changed.
 */
export function judgedSession(store: SessionStore): JudgedSession {
  const tracker = tracking();
  const { lookup, stage } = tracker;
  const inputs = sessionInputs(store, tracker);
  const { context } = inputs;
  const written = new Set<Result>();
  const removed = new Set<Result>();

  function publish(before: Result[] = [], after: Result[] = []): void {
    for (const result of before) if (!written.delete(result)) removed.add(result);
    for (const result of after) written.add(result);
  }

  const roundsByCall = lookup<HeldRound>(
    ({ record }) => [record.messageId],
    ({ record }) => record.id,
  );
  const rounds = sessionRounds(context, tracker, (before, after) => {
    roundsByCall.swap(before, after);
    const id = (before ?? after)?.record.messageId ?? "";
    roundRecords.markStale(id);
    messageRequests.markStale(id);
  });
  const roundRecords = stage<Result[]>((id) => {
    const [round] = roundsByCall.get(id);
    return round && [round, proposalOfRound(round, context)];
  }, publish);

  const repeats = lookup<JudgedRequest>(
    (request) => [request.repeats],
    ({ place }) => place,
    (key) => episodes.markStale(key),
  );
  const byIdOrGate = lookup<JudgedRequest>(
    ({ ids, gate, type }) => (gate && type !== "gate" ? [ids[0], gate.id] : [ids[0]]),
    ({ place }) => place,
  );
  function judged(request: Request | undefined): JudgedRequest | undefined {
    if (!request) return undefined;
    const ends = { answer: answerTo(request, context), lapse: lapseOf(request, context) };
    // The request is extended in place, since V8 gives each spread copy its own hidden class, which
    // makes loops over the copies slow.
    return Object.assign(request, ends);
  }
  function swapRequest(before?: JudgedRequest, after?: JudgedRequest): void {
    repeats.swap(before, after);
    byIdOrGate.swap(before, after);
  }

  // A message that a gate waits on is a request, whatever the message says.
  const gated = lookup<Message>(
    ({ id }) => [id],
    tieBreakOf,
    (id) => messageRequests.markStale(id),
  );
  const messagesAtGates = stage<Message[]>(
    (id) => {
      const filename = inputs.gate(id)?.filename;
      return filename ? context.messagesNamed([filename]) : undefined;
    },
    (before = [], after = []) => {
      for (const message of before) gated.swap(message, undefined);
      for (const message of after) gated.swap(undefined, message);
    },
  );
  const messageRequests = stage<JudgedRequest>((id) => {
    const [round] = roundsByCall.get(id);
    if (round?.record.consensusTier === "C3") return judged(requestOfRound(round, context));
    const message = inputs.notable(id) ?? gated.get(id)[0];
    const gate = message ? gateOf(message, context) : null;
    return judged(
      message && (message.asks ?? gate) ? requestOfMessage(message, gate, context) : undefined,
    );
  }, swapRequest);
  const gateRequests = stage<JudgedRequest>((id) => {
    const gate = inputs.gate(id);
    return judged(
      gate && byIdOrGate.get(id).length === 0 ? requestOfGate(gate, context) : undefined,
    );
  }, swapRequest);

  const byLead = lookup<RepeatedRequest>(
    ({ lead }) => [lead.place],
    () => "",
    (key) => inboxRecords.markStale(key),
  );
  const episodes = stage<RepeatedRequests>(
    (key, before) => {
      const requests = repeats.get(key);
      return requests.length > 0 ? repeatedRequestsOf(requests, context, before) : undefined;
    },
    (before, after) => {
      const was = new Set(before?.episodes);
      const is = new Set(after?.episodes);
      for (const episode of was) if (!is.has(episode)) byLead.swap(episode, undefined);
      for (const episode of is) if (!was.has(episode)) byLead.swap(undefined, episode);
    },
  );
  const inboxRecords = stage<Result[]>((key) => {
    const [episode] = byLead.get(key);
    if (!episode) return undefined;
    const hasNamesake = byIdOrGate.get(episode.lead.ids[0])[0] !== episode.lead;
    const approval = approvalOf(episode, hasNamesake, context);
    return episode.lead.round
      ? [approval]
      : [approval, proposalOfRequest(approval, episode, context)];
  }, publish);

  return {
    size: inputs.size,
    update(changes) {
      const before = [...changes.messages.keys()].map((id) => [id, inputs.notable(id)] as const);
      inputs.apply(changes);
      for (const [id, was] of before) {
        const message = inputs.notable(id);
        if (message === was) continue;
        rounds.swap(was, message);
        messageRequests.markStale(id);
      }
      for (const id of changes.gates.keys()) {
        messagesAtGates.markStale(id);
        gateRequests.markStale(id);
      }
      for (const each of [
        rounds,
        roundRecords,
        messagesAtGates,
        messageRequests,
        gateRequests,
        episodes,
        inboxRecords,
      ])
        each.refresh();

      const kept = new Set([...written].map(({ record }) => record.id));
      const judgement = {
        written: [...written].map(({ record, otherIds }) => ({ record, otherIds })),
        removed: [...removed].map(({ record }) => record).filter(({ id }) => !kept.has(id)),
      };
      written.clear();
      removed.clear();
      return judgement;
    },
  };
}
