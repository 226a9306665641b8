import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { RequestProblem } from "@/components/records/live/api";
import { createFeed, type FeedEvent } from "@/components/records/live/feed";
import { Refusal } from "@/lib/errors/refusal";
import { type Page, parseListQuery } from "@/lib/list/query";
import type { Change } from "@/lib/live/events";
import { type ListFollower, followList } from "./follow";
import type { Rows } from "./rows";
import { arrival, page } from "./test-records";

interface Rig {
  follower: ListFollower;
  publish: (feedEvent: FeedEvent) => void;
  requests: ((answer: Page | Error) => void)[];
  answer: (answer: Page | Error) => Promise<unknown>;
  seen: { ids: number[]; rows: Rows | null; problem: RequestProblem | null };
}

function follow(search = ""): Rig {
  const feed = createFeed();
  const requests: Rig["requests"] = [];
  const seen: Rig["seen"] = { ids: [], rows: null, problem: null };
  const follower = followList({
    query: parseListQuery("flags", new URLSearchParams(search)),
    feed,
    fetchPage: () =>
      new Promise((resolve, reject) => {
        requests.push((answer) => (answer instanceof Error ? reject(answer) : resolve(answer)));
      }),
    onChange: (rows, problem) => {
      Object.assign(seen, { rows, problem, ids: rows?.shown.map((row) => Number(row.record.id)) });
    },
  });
  const answer: Rig["answer"] = (given) => {
    requests.at(-1)?.(given);
    return vi.advanceTimersByTimeAsync(0);
  };
  return { follower, publish: feed.publish, requests, answer, seen };
}

const changes = (...list: Change[]): FeedEvent => ({ type: "changes", epoch: "e", changes: list });

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("changes that come while the first page is in flight count once", async () => {
  const { publish, answer, seen, requests } = follow();
  publish(changes(arrival(2, 2), arrival(3, 3)));
  await answer(page(2, [2, 1]));
  expect([seen.ids, seen.rows?.total, requests.length]).toEqual([[3, 2, 1], 3, 1]);
});

test("a flowing list holds still while it is read, and catches up afterwards", async () => {
  const { follower, publish, answer, seen } = follow();
  await answer(page(1, [1]));
  follower.setPace("flowing");
  publish(changes(arrival(2, 2)));
  follower.setPace("held");
  publish(changes(arrival(3, 3)));
  expect(seen.ids).toEqual([2, 1]);
  follower.setPace("flowing");
  expect(seen.ids).toEqual([3, 2, 1]);
});

test("a flowing list that asks for many rows is not read again for having them", async () => {
  const { follower, answer, seen, requests } = follow("limit=1000");
  follower.setPace("flowing");
  await answer(page(1, [...Array(600).keys()]));
  expect([seen.ids.length, requests.length]).toEqual([600, 1]);
});

test("a row whose time changes moves once the list flows, though nothing else arrives", async () => {
  const { follower, publish, answer, seen } = follow();
  const { items } = page(1, [3, 2, 1]);
  await answer(page(1, [3, 2, 1]));
  const before = items[2]!;
  publish(changes({ seq: 2, before, after: { ...before, at: "2999-01-01T00:00:00.000Z" } }));
  expect(seen.ids).toEqual([3, 2, 1]);
  follower.setPace("flowing");
  expect(seen.ids).toEqual([1, 3, 2]);
});

test("a reset reads the list again, and an answer from before it is dropped", async () => {
  const { publish, answer, seen, requests } = follow();
  publish({ type: "reset" });
  await answer(page(9, [7]));
  requests[0]?.(page(1, [1]));
  await vi.runAllTimersAsync();
  expect(seen.ids).toEqual([7]);
});

test("a burst of changes under a search costs one probe", async () => {
  const { publish, answer, requests } = follow("q=doubt");
  await answer(page(1, [1]));
  for (const seq of [2, 3, 4]) publish(changes(arrival(seq, seq)));
  await vi.runOnlyPendingTimersAsync();
  expect(requests).toHaveLength(2);
});

test("an unreachable server is asked again, and a refused query is not", async () => {
  const { answer, seen, requests } = follow();
  await answer(new TypeError("Failed to fetch"));
  await vi.runOnlyPendingTimersAsync();
  await answer(new Refusal(400, "No such column."));
  await vi.runAllTimersAsync();
  expect([requests.length, seen.problem?.message]).toEqual([2, "No such column."]);
});
