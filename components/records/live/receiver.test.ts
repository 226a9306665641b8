import { expect, test } from "vitest";
import type { LiveEvent } from "@/lib/live/events";
import type { Summary } from "@/lib/live/summary";
import { createReceiver, type Receiver } from "./receiver";

function changes(from: number, to: number, epoch = "e"): LiveEvent {
  return {
    type: "changes",
    from: `${epoch}.${from}`,
    position: `${epoch}.${to}`,
    changes: Array.from({ length: to - from }, (_, n) => ({
      seq: from + n + 1,
      before: null,
      after: null,
    })),
  };
}

interface Rig {
  receiver: Receiver;
  seqs: number[];
  summary: Partial<Summary>;
  asked: string[];
  answer: (...events: LiveEvent[]) => Promise<void>;
}

function startAt(position: string): Rig {
  const seqs: number[] = [];
  const summary: Partial<Summary> = {};
  const asked: string[] = [];
  const pending: ((events: LiveEvent[]) => void)[] = [];
  const receiver = createReceiver({
    snapshot: { position, summary: { counts: { messages: 0 } }, revision: "boot.1" },
    signal: new AbortController().signal,
    fetchSince: (since) => {
      asked.push(since);
      return new Promise((resolve) => pending.push(resolve));
    },
    onFeedEvent: (feedEvent) =>
      seqs.push(...(feedEvent.type === "changes" ? feedEvent.changes.map(({ seq }) => seq) : [])),
    onSummary: (parts) => Object.assign(summary, parts),
  });
  const answer: Rig["answer"] = (...events) => Promise.resolve(pending.shift()?.(events));
  return { receiver, seqs, summary, asked, answer };
}

test("overlapping and repeated events yield each change once", () => {
  const { receiver, seqs, asked } = startAt("e.2");
  [changes(0, 4), changes(0, 4), changes(3, 5), changes(0, 1)].forEach(receiver.receive);
  expect([seqs, receiver.position(), asked]).toEqual([[3, 4, 5], "e.5", []]);
});

test("a gap is filled before anything beyond it is passed on", async () => {
  const { receiver, seqs, asked, answer } = startAt("e.1");
  receiver.receive(changes(3, 4));
  receiver.receive(changes(4, 5));
  expect(seqs).toEqual([]);
  await answer(changes(1, 4));
  await answer(changes(4, 5));
  expect([seqs, asked]).toEqual([
    [2, 3, 4, 5],
    ["e.1", "e.4"],
  ]);
});

test.each<LiveEvent>([
  { type: "hello", position: "e.7" },
  { type: "hello", position: "rebuilt.1" },
  changes(0, 9, "rebuilt"),
])("a stream that is elsewhere sends the tab to the server: $type $position", (event) => {
  const { receiver, seqs, asked } = startAt("e.5");
  receiver.receive(event);
  expect([seqs, asked]).toEqual([[], ["e.5"]]);
});

const whole = (messages: number): LiveEvent => ({
  type: "summary",
  summary: { counts: { messages } },
  revision: `boot.${messages}`,
});

const patchTo = (messages: number): LiveEvent => ({
  type: "patch",
  from: `boot.${messages - 1}`,
  revision: `boot.${messages}`,
  patch: { counts: { messages: [messages] } },
});

test("a slow catch-up does not undo a newer summary", async () => {
  const { receiver, summary, answer } = startAt("e.1");
  receiver.catchUp();
  receiver.receive(whole(3));
  await answer(whole(2));
  expect(summary).toEqual({ counts: { messages: 3 } });
});

test("patches that come too early wait for the summary that they build on", async () => {
  const { receiver, summary, asked, answer } = startAt("e.1");
  [patchTo(2), patchTo(4), patchTo(5)].forEach(receiver.receive);
  expect(summary).toEqual({ counts: { messages: 2 } });
  await answer(whole(4));
  expect([summary, asked]).toEqual([{ counts: { messages: 5 } }, ["e.1"]]);
});
