import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareBy, passesFilters } from "@/lib/list/match";
import { parseListQuery } from "@/lib/list/query";
import type { Change } from "@/lib/live/events";
import type { Flag } from "@/lib/model/kinds/flags";
import {
  fromPage,
  MOST_WAITING,
  withWaitingShown,
  type Rows,
  withChanges,
  withNextPage,
  withoutGone,
  withProbe,
} from "./rows";
import { arrival, flagAt, page, update } from "./test-records";

const open = parseListQuery("flags", new URLSearchParams("resolved=false"));
const searched = parseListQuery("flags", new URLSearchParams("q=doubt"));
const shown = (rows: Rows): number[] => rows.shown.map(({ record }) => Number(record.id));

describe("an arrival", () => {
  test("that would move a row is counted, and waits", () => {
    const rows = withChanges(fromPage(page(1, [5, 3])), [arrival(2, 9), arrival(3, 4)], open);
    expect([shown(rows), rows.waiting.length, rows.total]).toEqual([[5, 3], 2, 4]);
    expect(shown(withWaitingShown(rows, open))).toEqual([9, 5, 4, 3]);
  });

  test("that moves nothing shows at once", () => {
    expect(shown(withChanges(fromPage(page(1, [5])), [arrival(2, 1)], open))).toEqual([5, 1]);
    const first = [arrival(2, 1), arrival(3, 2)];
    expect(shown(withChanges(fromPage(page(1, [])), first, open))).toEqual([2, 1]);
  });

  test("beyond the loaded pages is only counted", () => {
    const rows = withChanges(fromPage(page(1, [9, 8], 10)), [arrival(2, 1)], open);
    expect([shown(rows), rows.waiting, rows.total]).toEqual([[9, 8], [], 11]);
  });

  test("that the page already reflects, or that was seen before, changes nothing", () => {
    const rows = withChanges(fromPage(page(5, [3])), [arrival(5, 3), arrival(6, 4)], open);
    expect(rows.total).toBe(2);
    expect(withChanges(rows, [arrival(6, 4)], open)).toBe(rows);
  });

  test("in a flood is counted without being kept", () => {
    const flood = Array.from({ length: 1000 }, (_, n) => arrival(n + 2, n + 2));
    const rows = withChanges(fromPage(page(1, [1])), flood, open);
    expect([rows.waiting.length, rows.overflow]).toEqual([MOST_WAITING, 1000 - MOST_WAITING]);
  });
});

describe("a shown row", () => {
  test("is updated in place, even when it now sorts elsewhere", () => {
    const at = flagAt(99).at;
    const rows = withChanges(fromPage(page(1, [5, 3])), [update(2, 3, { at })], open);
    expect([shown(rows), rows.shown[1]?.record.at, rows.total]).toEqual([[5, 3], at, 2]);
  });

  test("that leaves the list leaves the total at once, and its place later", () => {
    const rows = withChanges(fromPage(page(1, [5, 3])), [update(2, 5, { resolved: true })], open);
    expect([shown(rows), rows.shown[0]?.state, rows.total]).toEqual([[5, 3], "gone", 1]);
    expect(shown(withoutGone(rows))).toEqual([3]);
  });
});

test("a further page takes the changes that overtook it, without counting them twice", () => {
  const meanwhile = [update(2, 7, { resolved: true })];
  const before = withChanges(fromPage(page(1, [9, 8], 4)), meanwhile, open);
  const rows = withoutGone(withNextPage(before, page(1, [7, 6]), meanwhile, open));
  expect([shown(rows), rows.total, rows.next]).toEqual([[9, 8, 6], 3, null]);
});

test("under a search, only a probe says what arrived and what no longer matches", () => {
  const guessed = withChanges(fromPage(page(1, [5, 3])), [arrival(2, 9)], searched);
  expect([guessed.waiting, guessed.total]).toEqual([[], 2]);
  const rows = withProbe(guessed, page(2, [9, 5]), searched);
  expect([rows.waiting.length, shown(withWaitingShown(rows, searched))]).toEqual([1, [9, 5]]);
});

test("after any changes, a list holds what a fresh read would", () => {
  const edit = fc.record({
    id: fc.integer({ min: 0, max: 8 }),
    to: fc.option(fc.record({ minute: fc.nat(20), resolved: fc.boolean() })),
    reveal: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 60 }), (edits) => {
      const truth = new Map<number, Flag | null>();
      let rows = fromPage(page(0, []));
      edits.forEach(({ id, to, reveal }, index) => {
        const after = to && flagAt(to.minute, { id: String(id), resolved: to.resolved });
        const change: Change = { seq: index + 1, before: truth.get(id) ?? null, after };
        truth.set(id, after);
        rows = withChanges(rows, [change], open);
        if (reveal) rows = withWaitingShown(rows, open);
      });
      const fresh = [...truth.values()]
        .filter((record) => record !== null)
        .filter((record) => passesFilters(record, open))
        .sort(compareBy(open.sort));
      expect(withWaitingShown(rows, open).shown.map(({ record }) => record)).toEqual(fresh);
      expect(rows.total).toBe(fresh.length);
    }),
  );
});
