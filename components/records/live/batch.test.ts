import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { batched } from "./batch";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.restoreAllMocks().useRealTimers());

/** Sends 1,000 items, one every `gapMs`, to a page that takes `costMs` to draw each batch. */
function pour(gapMs: number, costMs: number) {
  const batches: number[][] = [];
  let drawingMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => Date.now() + drawingMs);
  const add = batched<number>((items) => {
    batches.push(items);
    drawingMs += costMs;
  }, new AbortController().signal);
  const items = Array.from({ length: 1000 }, (_, n) => n);
  for (const item of items) {
    add(item);
    vi.advanceTimersByTime(gapMs);
  }
  vi.advanceTimersByTime(2000);
  expect(batches.flat()).toEqual(items);
  return { batches, add };
}

test("a costly flood comes whole and in order, about twice a second, and then a lone item at once", () => {
  const { batches, add } = pour(10, 50);
  expect(batches.length).toBeLessThan(29);

  add(-1);
  expect(batches.at(-1)).toEqual([-1]);
});

test("a steady trickle that is cheap to draw is never held back", () => {
  expect(pour(100, 5).batches).toHaveLength(1000);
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
