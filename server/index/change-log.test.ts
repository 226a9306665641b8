import { expect, onTestFinished, test } from "vitest";
import { directIndex, messageBatch } from "@/testing/direct-index";
import { scratchFolder } from "@/testing/watching";
import { KEPT_CHARACTERS } from "./change-log";

const ALREADY_SENT = 3000;

function repeatAt(turn: number) {
  return messageBatch("heron", "weir", `from-heron-${turn}.json`, {
    ...{ turn, timestamp: new Date(Date.UTC(2026, 0, 1, 0, turn)).toISOString() },
    ...{ from: "heron", to: "human", message_type: "escalation", subject: "The weir is jammed" },
  });
}

test("an agent that keeps repeating a request does not make the log grow without end", () => {
  const { commit, becomeReady, reader, close } = directIndex(scratchFolder());
  onTestFinished(close);
  commit(Array.from({ length: ALREADY_SENT }, (_, turn) => repeatAt(turn)));
  becomeReady();
  const start = reader.value<number>("SELECT seq FROM meta")!;
  for (let more = 0; more < 300; more++) commit([repeatAt(ALREADY_SENT + more)]);

  const log = reader.get<Record<string, number>>(`
    SELECT floor, meta.seq newest, count(*) kept, total(length(before)) + total(length(after)) size
    FROM changes, meta`)!;
  expect(log.size / KEPT_CHARACTERS).toBeCloseTo(1, 1);
  // A viewer that is behind the floor reloads, and any other gets every change that it missed.
  expect(log.floor).toBeGreaterThan(start);
  expect(log.kept).toBe(log.newest - log.floor);
});
