import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "@/lib/model/base";
import type { ChangeBatch } from "@/server/sources/batch";
import { type DirectIndex, directIndex, messageBatch } from "@/testing/direct-index";
import { printComparison, percentile, rounded, SAMPLES, printFigure } from "./figures";

/** The number of batches that first indexing commits at once. */
const AT_ONCE = 5000;

type FieldsAt = (turn: number) => Record<string, Json>;

/** Each hundred messages hold a proposal and six votes on it, of which three name it. */
const votingSession: FieldsAt = (turn): Record<string, Json> => {
  const place = turn % 100;
  const from = `voter-${turn % 7}`;
  if (place === 0) return { from, consensus: { tier: "C2" } };
  const named = place % 2 === 0 ? `from-${turn - place}.json` : null;
  return place <= 6 ? { from, vote: "agree", in_response_to: named } : { from };
};
const vote: FieldsAt = (turn) => ({
  from: `voter-${turn % 7}`,
  vote: turn % 2 ? "agree" : "disagree",
});
const halt: FieldsAt = () => ({ from: "heron", message_type: "halt" });
const escalation: FieldsAt = (turn) => ({
  from: "heron",
  to: "human",
  message_type: "escalation",
  subject: `Gate ${turn} is blocked`,
});
const repeated: FieldsAt = (turn) => ({ ...escalation(turn), subject: "A gate is blocked" });

function batchAt(turn: number, fieldsAt: FieldsAt, session = "assembly"): ChangeBatch {
  const timestamp = new Date(Date.UTC(2026, 0, 1, 0, turn)).toISOString();
  const message = { turn, timestamp, to: "all", ...fieldsAt(turn) };
  return messageBatch("heron", session, `from-${turn}.json`, message);
}

function timeOf(work: () => unknown): number {
  const began = performance.now();
  work();
  return performance.now() - began;
}

interface Filled {
  index: DirectIndex;
  size: number;
  ms: number;
}

function filled(folder: string, size: number, batchOf: (turn: number) => ChangeBatch): Filled {
  const index = directIndex(mkdtempSync(join(folder, "index-")));
  let ms = 0;
  for (let first = 0; first < size; first += AT_ONCE) {
    const length = Math.min(AT_ONCE, size - first);
    const batches = Array.from({ length }, (_, n) => batchOf(first + n));
    ms += timeOf(() => index.commit(batches));
  }
  return { index, size, ms: ms + timeOf(index.becomeReady) };
}

/** Commits one more message to the small and to the large index in turn, and closes them. */
function measureOneMore(what: string, pair: Filled[], fieldsAt: FieldsAt): void {
  const samples = pair.map((): number[] => []);
  for (let n = 0; n < SAMPLES; n++) {
    pair.forEach(({ index, size }, place) => {
      const batch = batchAt(size + n, fieldsAt);
      samples[place]?.push(timeOf(() => index.commit([batch])));
    });
  }
  const [against = NaN, measured = NaN] = samples.map((each) => percentile(each, 0.5));
  printComparison({ what: `${what}, median`, unit: "ms", measured, against, target: { most: 2 } });
  for (const { index } of pair) index.close();
}

function measureAssessing(folder: string): void {
  const batchOf = (turn: number): ChangeBatch =>
    batchAt(turn, () => ({ from: `agent-${turn % 100}`, to: "agent-0" }), `session-${turn >> 3}`);
  const { index, size } = filled(folder, 2000, batchOf);
  const samples = Array.from({ length: SAMPLES }, (_, n) => {
    index.writer.gather([batchOf(size + n)]);
    index.writer.settle();
    return timeOf(() => index.writer.assess(Date.now()));
  });
  printFigure(
    "Judging 100 agents after a commit, median",
    `${rounded(percentile(samples, 0.5))} ms`,
  );
  index.close();
}

/** Commits batches straight to the index, so that the figures include no file reading or timers. */
export function measureRequests(parent: string): void {
  const folder = mkdtempSync(join(parent, "requests-"));
  const pairOf = (size: number, fieldsAt: FieldsAt): Filled[] =>
    [size / 10, size].map((each) => filled(folder, each, (turn) => batchAt(turn, fieldsAt)));
  // This also warms up the code, which would otherwise slow the smaller session.
  measureAssessing(folder);
  // Above 1,000 records, the detectors of incidents skip most commits. Both sizes are above that,
  // so that they are compared fairly.
  measureOneMore("One more halt, among 20,000 against 2,000", pairOf(20_000, halt), halt);
  measureOneMore(
    "One more escalation, among 20,000 against 2,000",
    pairOf(20_000, escalation),
    escalation,
  );
  measureOneMore(
    "One more repeat of an escalation, among 20,000 against 2,000",
    pairOf(20_000, repeated),
    repeated,
  );

  const sessions = pairOf(50_000, votingSession);
  const [against = NaN, measured = NaN] = sessions.map(({ ms }) => ms / 1000);
  const what = "Indexing one session of 50,000 messages, 6% of them votes, against 5,000";
  printComparison({ what, unit: "s", measured, against, target: { most: 12 } });
  measureOneMore("One more vote, among 3,000 against 300", sessions, vote);
  rmSync(folder, { recursive: true });
}
