import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { batched } from "./batch";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a flood comes whole and in order, about twice a second, and then a lone item at once", () => {
  const batches: number[][] = [];
  const add = batched<number>((items) => batches.push(items), new AbortController().signal);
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

test("nothing is delivered once the page has let go", () => {
  const life = new AbortController();
  const deliver = vi.fn();
  const add = batched(deliver, life.signal);
  add(1);
  add(2);
  life.abort();
  vi.runAllTimers();
  expect(deliver.mock.calls).toEqual([[[1]]]);
});
