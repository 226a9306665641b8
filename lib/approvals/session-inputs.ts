import { HUMAN } from "@/lib/agents/names";
import { tieBreakOf } from "@/lib/list/match";
import type { Gate } from "@/lib/model/kinds/gates";
import type { Message } from "@/lib/model/kinds/messages";
import { timesInEarlierZones } from "./earlier-settings";
import type { GivenVerdict, SessionContext, SessionStore } from "./context";
import { verdictKeysOf } from "./outcome";
import { isSameList, type Tracking } from "./tracking";

/** What has changed since a session was last judged. A record that is gone is undefined. */
export interface SessionChanges {
  /** Changed messages by id. One from `human` may be in the session that answers this one. */
  messages: Map<string, Message | undefined>;
  /** Changed gates that await `human`, by id. */
  gates: Map<string, Gate | undefined>;
  /** Changed verdicts, each under a key of its own. */
  verdicts: Map<string, GivenVerdict | undefined>;
  /** The agents whose halt history may have changed. */
  halted: string[];
  now: number;
}

export interface SessionInputs {
  context: SessionContext;
  /** A message of this session by id, if it asks, takes part in a vote or is from `human`. */
  notable: (id: string) => Message | undefined;
  gate: (id: string) => Gate | undefined;
  apply: (changes: SessionChanges) => void;
  /** How many messages and gates are held in memory. */
  size: () => number;
}

function keysFrom(values: Record<string, (string | null | undefined)[]>): string[] {
  return Object.entries(values).flatMap(([sort, list]) =>
    list.flatMap((value) => (value ? `${sort} ${value}` : [])),
  );
}

function keysOfVerdict(given: GivenVerdict): string[] {
  const { about, cid, filenames, covers, agent, through, verdictId, sent } = given;
  return keysFrom({
    about: [about],
    cid: [cid],
    filename: filenames,
    covers,
    haltsOf: [through && agent],
    verdictId: [verdictId],
    sentAt: [sent?.at],
  });
}

function keysOfAnswer(message: Message): string[] {
  const { inResponseTo, type, consensus, thread } = message;
  const decidesIn = type === "decision" || consensus?.overrides ? [thread] : [];
  return keysFrom({ answers: inResponseTo, decidesIn, ...verdictKeysOf(message) });
}

/**
 * Gives the approval rules their data about one session, and tracks what each rule reads. Messages
 * that can make or close a request are held in memory. The rest are read from the store.
 */
export function sessionInputs(store: SessionStore, { signal, lookup }: Tracking): SessionInputs {
  const { session } = store;
  const messages = new Map<string, Message>();
  const gates = new Map<string, Gate>();
  const stored = signal();
  const inConsensus = new Set<string>();
  const gatesByFile = lookup<Gate>(({ filename }) => [filename ?? ""], tieBreakOf);
  const fromHuman = lookup<Message>(
    (message) => (message.from === HUMAN ? keysOfAnswer(message) : []),
    (message) => `${Number(message.session !== session)}${tieBreakOf(message)}`,
  );
  const verdicts = lookup<GivenVerdict>(keysOfVerdict, (each) => each.at + each.verdictId);
  const verdictsByKey = new Map<string, GivenVerdict>();
  let timesOf = timesInEarlierZones([]);
  const histories = new Map<string, ReturnType<SessionStore["haltOf"]>>();
  let senders: ReturnType<SessionStore["senders"]> | null = null;
  let hasVotesOrGates = false;
  const awaited = new Set<number>();
  let now = -Infinity;

  /** Reads messages from the store, but returns the copy in memory where there is one. */
  function storedWith(column: "filenames" | "inResponseTo", filenames: string[]): Message[] {
    for (const name of filenames) stored.read(`${column} ${name}`);
    return store.messagesWith(column, filenames).map((message) => {
      stored.read(`id ${message.id}`);
      return messages.get(message.id) ?? message;
    });
  }

  const context: SessionContext = {
    ...store,
    timesOf(at) {
      stored.read("zones");
      return timesOf(at);
    },
    messagesNamed: (filenames) => storedWith("filenames", filenames),
    repliesTo(filenames) {
      stored.read("votes or gates");
      const replies = storedWith("inResponseTo", filenames);
      return hasVotesOrGates ? replies : replies.filter(({ id }) => messages.has(id));
    },
    senders() {
      stored.read("senders");
      senders ??= store.senders();
      return senders.map(({ name }) => name);
    },
    gatesOn: (filenames) => gatesByFile.get(...filenames),
    fromHumanWith: (values) => fromHuman.get(...keysFrom(values)),
    verdictsWith: (values) => verdicts.get(...keysFrom(values)),
    haltOf(agent) {
      stored.read(`halts ${agent}`);
      const before = histories.get(agent);
      const history = store.haltOf(agent);
      if (before && JSON.stringify(before) === JSON.stringify(history)) return before;
      histories.set(agent, history);
      return history;
    },
    hasPassed(at) {
      const time = Date.parse(at);
      if (time > now) awaited.add(time);
      stored.read(`time ${time}`);
      return time <= now;
    },
  };

  function applyMessage(id: string, message: Message | undefined): void {
    const isOwn = message?.session === session;
    const asks = isOwn && (message.asks !== null || message.consensus !== null);
    const before = messages.get(id);
    const after = asks || message?.from === HUMAN ? message : undefined;
    if (after) messages.set(id, after);
    else messages.delete(id);
    if (isOwn && message.consensus) inConsensus.add(id);
    else inConsensus.delete(id);
    fromHuman.swap(before, after);
    stored.change(`id ${id}`);
    if (!isOwn) return;
    const { filenames, inResponseTo } = message;
    keysFrom({ filenames, inResponseTo }).forEach(stored.change);
  }

  function applySenders(changed: SessionChanges["messages"]): void {
    const before = senders;
    if (!before) return;
    const mayDiffer = [...changed].some(([id, message]) => {
      if (before.some((sender) => sender.id === id)) return true;
      const first = before.find(({ name }) => name === message?.from)?.first;
      return message?.session === session && (first === undefined || tieBreakOf(message) < first);
    });
    if (!mayDiffer) return;
    senders = store.senders();
    const [was = [], is = []] = [before, senders].map((list) => list.map(({ name }) => name));
    if (!isSameList(was, is)) stored.change("senders");
  }

  function applyVerdicts(changed: SessionChanges["verdicts"]): void {
    let zonesMayDiffer = false;
    for (const [key, verdict] of changed) {
      const before = verdictsByKey.get(key);
      verdicts.swap(before, verdict);
      if (verdict) verdictsByKey.set(key, verdict);
      else verdictsByKey.delete(key);
      zonesMayDiffer ||= before?.zones?.then !== verdict?.zones?.then;
    }
    if (!zonesMayDiffer) return;
    timesOf = timesInEarlierZones([...verdictsByKey.values()]);
    stored.change("zones");
  }

  return {
    context,
    notable(id) {
      const message = messages.get(id);
      return message?.session === session ? message : undefined;
    },
    gate: (id) => gates.get(id),
    size: () => messages.size + gates.size,
    apply(changes) {
      for (const [id, message] of changes.messages) applyMessage(id, message);
      applySenders(changes.messages);
      for (const [id, gate] of changes.gates) {
        gatesByFile.swap(gates.get(id), gate);
        if (gate) gates.set(id, gate);
        else gates.delete(id);
      }
      applyVerdicts(changes.verdicts);
      for (const agent of changes.halted) {
        histories.delete(agent);
        stored.change(`halts ${agent}`);
      }
      now = changes.now;
      for (const time of awaited)
        if (time <= now && awaited.delete(time)) stored.change(`time ${time}`);
      const had = hasVotesOrGates;
      hasVotesOrGates = gates.size > 0 || inConsensus.size > 0;
      if (had !== hasVotesOrGates) stored.change("votes or gates");
    },
  };
}
