import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { batched } from "./batch";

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

test.each([
  { gapMs: 50, largest: 1 },
  { gapMs: 5, largest: 100 },
])(
  "where the rest follows a batch's size, items $gapMs ms apart come up to $largest at a time",
  ({ gapMs, largest }) => {
    const sizes: number[] = [];
    const add = batched(
      ({ length }) => sizes.push(length),
      new AbortController().signal,
      ({ length }) => Math.min(15 * length, 500),
    );
    for (let item = 0; item < 1000; item++) {
      add(item);
      vi.advanceTimersByTime(gapMs);
    }
    expect(Math.max(...sizes)).toBe(largest);
  },
);

test("nothing is delivered once the page has let go", () => {
  const life = new AbortController();
  const deliver = vi.fn();
  const add = batched(deliver, life.signal, () => 500);
  add(1);
  add(2);
  life.abort();
  vi.runAllTimers();
  expect(deliver.mock.calls).toEqual([[[1]]]);
});
