import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { batched } from "./batch";
import { restAfter } from "./connect";
import { doublingRests } from "./use-throttled";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a flood comes whole and in order, about twice a second, and then a lone item at once", () => {
  const batches: number[][] = [];
  const add = batched<number>(
    (items) => batches.push(items),
    new AbortController().signal,
    () => 500,
  );
  const flood = Array.from({ length: 1000 }, (_, n) => n);
  for (const item of flood) {
    add(item);
    vi.advanceTimersByTime(10);
  }
  vi.advanceTimersByTime(2000);
  expect(batches.flat()).toEqual(flood);
  expect(batches.length).toBeLessThan(27);

  add(-1);
  expect(batches.at(-1)).toEqual([-1]);
});

test("the page rests briefly after a few changes, and half a second after many", () => {
  const changes = (length) => ({ type: "changes", epoch: "a", changes: Array(length).fill({}) });
  const batches = [[changes(1)], [changes(2), changes(3), { mesh: {} }], [changes(1000)]];
  expect(batches.map(restAfter)).toEqual([15, 90, 500]);
});

test("doubling rests grow while items keep coming, and start again after a quiet", () => {
  const gaps: number[] = [];
  let last = Date.now();
  function deliver() {
    gaps.push(Date.now() - last);
    last = Date.now();
  }
  const add = batched(deliver, new AbortController().signal, doublingRests());
  function pour(ms: number) {
    for (let n = 0; n < ms; n++) {
      add(n);
      vi.advanceTimersByTime(1);
    }
    vi.advanceTimersByTime(10_000);
    return gaps.splice(0).slice(1);
  }

  expect(pour(9000)).toEqual([16, 32, 64, 128, 256, 512, 1024, 2048, 2500, 2500]);
  expect(pour(40)).toEqual([16, 32]);
});

test("nothing is delivered once the page has let go", () => {
  const controller = new AbortController();
  const deliver = vi.fn();
  const add = batched(deliver, controller.signal, () => 500);
  add(1);
  add(2);
  controller.abort();
  vi.runAllTimers();
  expect(deliver.mock.calls).toEqual([[[1]]]);
});
