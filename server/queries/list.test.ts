import fc from "fast-check";
import { expect, test } from "vitest";
import { compareBy, passesFilters } from "@/lib/list/match";
import { MOST_COUNTED, parseListQuery } from "@/lib/list/query";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { breakdown } from "./breakdown";
import { epistemicDebt } from "./debt";

const rows = fc.sample(
  fc.record({
    session_name: fc.constantFrom("tides", "reeds"),
    from_agent: fc.constantFrom("heron", "ibis"),
    to_agent: fc.constantFrom("heron", "ibis, human", "unknown"),
    timestamp: fc.constantFrom(
      "2026-05-04",
      "2026-05-05T10:00:00Z",
      "2026-05-06T10:00:00Z",
      "never",
    ),
    turn: fc.constantFrom<string | number>(1, 2, 10, "ack-1"),
    setl: fc.constantFrom(0, 0.5, null),
    processed: fc.nat(1),
  }),
  { seed: 1, numRuns: 40 },
);

async function meshOf(messages) {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert(
    "transport_messages",
    ...messages.map((row, n) => ({ session_name: "tides", filename: `from-x-${n}.json`, ...row })),
  );
  agent.insert("lessons", { title: "Wade slowly", lesson_date: "2026-05-05" });
  return watching(agent.folder);
}

test("any filter and order, in pages of any size, gives what the browser's own rules give", async () => {
  const { all, page } = await meshOf(rows);
  const everything = all("records");
  const common = [
    "agent=ibis",
    "at.from=2026-05-05",
    "at.below=2026-05-06T12:00:00%2B02:00",
    "at.missing=true",
  ];
  const own = [
    "to=human",
    "to=heron",
    "to.missing=true",
    "setl=0",
    "setl.below=0.5",
    "processed=false",
    "turn.from=2",
    "turn.below=10",
    "at.from=9999-12-31T10:00:00Z",
    "to=human&to=heron",
    "session=tides",
    "at.from=2026-05-05T09:59:59Z",
  ];
  const request = fc.oneof(
    fc.tuple(
      fc.constant("messages" as const),
      fc.subarray([...common, ...own], { maxLength: 3 }),
      fc.constantFrom("at", "-at", "turn", "-setl", "processed"),
    ),
    fc.tuple(fc.constant("activity" as const), fc.subarray(common), fc.constantFrom("at", "-at")),
  );

  fc.assert(
    fc.property(request, fc.integer({ min: 1, max: 15 }), ([list, filters, sort], limit) => {
      const text = [...filters, `sort=${sort}`, `limit=${limit}`].join("&");
      const query = parseListQuery(list, new URLSearchParams(text));
      const expected = everything
        .filter((record) => passesFilters(record, query))
        .sort(compareBy(query.sort));
      const ids: string[] = [];
      for (let cursor: string | null = ""; cursor !== null;) {
        const { items, total, nextCursor } = page(list, `${text}&cursor=${cursor}`);
        expect(total).toBe(expected.length);
        ids.push(...items.map(({ id }) => id));
        cursor = nextCursor;
      }
      expect(ids).toEqual(expected.map(({ id }) => id));
    }),
    { seed: 2, numRuns: 300 },
  );
});

test("takes a date alone as the start of its day, in a list and in its total alike", async () => {
  const { page } = await meshOf([
    { subject: "Dated", processed: 1, processed_at: "2026-05-05" },
    { subject: "Timed", processed: 1, processed_at: "2026-05-05T10:00:00Z" },
  ]);
  for (const [filter, subjects] of Object.entries({
    "processedAt.from=2026-05-05": ["Dated", "Timed"],
    "processedAt.below=2026-05-05": [],
    "processedAt.below=2026-05-05T09:00:00Z": ["Dated"],
    "processedAt=2026-05-05": ["Dated"],
  })) {
    const { items, total } = page("messages", `${filter}&sort=processedAt`);
    expect([items.map(({ subject }) => subject), total]).toEqual([subjects, subjects.length]);
  }
});

test("finds words by their beginnings, phrases, accents and Chinese, and takes any text", async () => {
  const subjects = [
    "Café opening hours",
    "The psq-agent replied",
    "潮汐观测报告",
    "hours opening OR closing",
  ];
  const { all, page } = await meshOf(subjects.map((subject) => ({ subject })));
  const found = (q) =>
    all("messages", new URLSearchParams({ q }).toString())
      .map(({ subject }) => subject)
      .sort();

  expect(found("CAFE op")).toEqual([subjects[0]]);
  expect(found('"opening hours"')).toEqual([subjects[0]]);
  expect(found("psq-agent")).toEqual([subjects[1]]);
  expect(found("观测")).toEqual([subjects[2]]);
  expect(found("OR")).toEqual([subjects[3]]);
  expect(found("%")).toEqual([]);
  expect(found('"')).toHaveLength(4);
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: "binary" })), (q) => {
      expect(
        page("messages", new URLSearchParams({ q }).toString(), "open").total,
      ).toBeLessThanOrEqual(4);
    }),
    { seed: 3 },
  );
});

test("breaks a list down by a column, under its filters", async () => {
  const { engine, total } = await meshOf(rows);
  const query = parseListQuery("messages", new URLSearchParams("session=tides"));
  for (const column of ["to", "processed"]) {
    const shares = breakdown(engine.views.full.reader, query, column);
    expect(shares.length).toBeGreaterThan(1);
    for (const { value, count } of shares)
      expect(count).toBe(total("messages", `session=tides&${column}=${String(value)}`));
  }
});

test.each([
  ["colour=red", 'has no column "colour"'],
  ["constructor=1", 'has no column "constructor"'],
  ["setl=low", "takes a number"],
  ["processed=maybe", "takes true or false"],
  ["at.from=yesterday", "takes a date"],
  ["at.below=2026-02-30", "takes a date"],
  ["setl.above=1", "is not a filter"],
  ["sort=to", "cannot be sorted"],
  ["limit=0", "takes a whole number"],
  ["cursor=abc", "not a nextCursor"],
])("refuses %s with its reason", async (query, reason) => {
  const { page } = await meshOf([]);
  expect(() => page("messages", query)).toThrow(reason);
});

test("counts the matches of a word up to a limit that it states, or exactly if asked", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec(`
    WITH RECURSIVE each (n) AS (SELECT 0 UNION SELECT n + 1 FROM each WHERE n < ${MOST_COUNTED})
    INSERT INTO lessons (title) SELECT 'Silt ' || n FROM each`);
  const { page } = await watching(agent.folder);
  expect(page("lessons", "q=silt")).toMatchObject({ total: MOST_COUNTED, totalIsExact: false });
  for (const query of ["q=silt&exact=true", ""])
    expect(page("lessons", query)).toMatchObject({ total: MOST_COUNTED + 1, totalIsExact: true });
});

test("names the sessions with the most debt, and sums the rest", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  for (const [session, flags] of Object.entries({ tides: "abc", reeds: "de", silt: "f" }))
    agent.message(session, "from-heron-001.json", { epistemic_flags: flags.split("") });
  const { reader } = (await watching(agent.folder)).engine.views.full;
  expect(epistemicDebt(reader, "2026-05-05", 1).bySession).toEqual([
    { session: "tides", open: 3 },
    { session: "all other sessions", open: 3 },
  ]);
});
