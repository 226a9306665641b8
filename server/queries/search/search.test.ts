import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Audience } from "@/lib/model/tier";
import { FILTERS } from "@/lib/search/syntax";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, type Watching, watching } from "@/testing/watching";
import { RANKED_PER_KIND } from "./candidates";
import { search } from "./search";

const NOW = Date.parse("2026-05-10T00:00:00Z");

function searcher({ engine }: Watching, audience: Audience = "full") {
  return (q: string, more = {}) =>
    search(engine.views[audience].reader, new URLSearchParams({ q, ...more }), NOW);
}

const titles = ({ items }) => items.map(({ title }) => title.text);

function heron(secret = "Kingfisher") {
  const agent = createAgent(scratchFolder(), "heron");
  const rows = [
    ["survey", "heron", "otter", "2026-05-01", `${secret} nest`],
    ["survey", "otter", "heron", "2026-05-04", "Café 模型校准"],
    ["dredging", "heron", "human", "2026-05-09", "Tide tables"],
  ];
  rows.forEach(([session_name, from_agent, to_agent, day, subject], turn) => {
    const [filename, timestamp] = [`from-${from_agent}-${turn}.json`, `${day}T10:00:00Z`];
    const row = { session_name, filename, from_agent, to_agent, timestamp, subject, turn };
    agent.insert("transport_messages", row);
  });
  agent.insert(
    "decision_chain",
    { decision_key: "tide", decision_text: "Work by the moon. ".repeat(40) },
    { decision_key: "tide-tide", decision_text: "Tide upon tide upon tide." },
    { decision_key: "moorings", decision_text: "Moor above the tide line, by the survey post." },
  );
  agent.insert("lessons", { title: `${secret} survey`, lesson_text: `${secret} `.repeat(9) });
  return agent;
}

test("an exact key comes first, then titles, then other text", async () => {
  const find = searcher(await watching(heron().folder));
  expect(titles(find("tide"))).toEqual(["tide", "tide-tide", "Tide tables", "moorings"]);
  expect(titles(find("TIDE-TIDE"))[0]).toBe("tide-tide");
  expect(find("tide").items[3]?.snippet).toEqual({
    text: "Moor above the tide line, by the survey post.",
    marks: [[15, 19]],
  });
});

test("phrases, prefixes, accents and filters narrow a search", async () => {
  const find = searcher(await watching(heron().folder));
  const [nest, cafe, tables] = ["Kingfisher nest", "Café 模型校准", "Tide tables"];
  const expected = {
    '"tide line"': ["moorings"],
    '"line tide"': [],
    moori: ["moorings"],
    CAFE: [cafe],
    校准: [cafe],
    "from:heron": [tables, nest],
    "FROM:ott": [cafe],
    "to:human,otter": [tables, nest],
    "agent:otter kind:message": [cafe, nest],
    "tide kind:mess": [tables],
    'session:"dredging" kind:messages': [tables],
    "kind:message before:2026-05-04": [nest],
    "kind:message after:2026-05-04 before:2d": [cafe],
    "moorings from:": ["moorings"],
    '"from:heron kind:message"': [],
    '"': [],
  };
  const found = Object.keys(expected).map((typed) => [typed, titles(find(typed))]);
  expect(Object.fromEntries(found)).toEqual(expected);
  expect(find("moorings before:2026-02-30")).toMatchObject({
    total: 1,
    notes: [expect.any(String)],
  });
  expect(find("moorings before:soon")).toMatchObject({ total: 1, notes: [expect.any(String)] });
  expect(find("moorings kind:fish")).toMatchObject({ total: 0, notes: [expect.any(String)] });
});

test("a filter that some kinds lack says which kinds it finds", async () => {
  const find = searcher(await watching(createAgent(scratchFolder(), "heron").folder));
  expect(find("weir from:heron").notes).toEqual(["from: finds only messages."]);
  expect(find("session:survey kind:decision").notes).toEqual([
    expect.stringMatching(/^session: finds only messages, claims/),
  ]);
  expect(find("from:heron kind:message").notes).toEqual([]);
  expect(find("agent:heron after:7d").notes).toEqual([]);
});

test("the ids of a request's repeats are not its text", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  for (const turn of [1, 2]) {
    const escalation = { turn, to: "human", message_type: "escalation", subject: "Weir jammed" };
    agent.message("survey", `from-heron-${turn}.json`, escalation);
  }
  const find = searcher(await watching(agent.folder));
  const { repeats } = find("weir kind:approvals").items[0].record;
  expect(repeats).toHaveLength(1);
  expect(find(`${repeats[0].slice(0, 6)} kind:approvals`).total).toBe(0);
});

test("whatever is typed is a search, and each kind's count is that of its list", async () => {
  const watched = await watching(heron().folder);
  const pieces = [...FILTERS.map((name) => ` ${name}:`), ...'"*^-:(),\0 '.split("")];
  const piece = fc.oneof(
    fc.constantFrom(...pieces, "NEAR", " OR ", "tide", "heron", "2026", "2026-13-45", "9999w"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (typed) => {
      const { kinds, total, ranked } = searcher(watched)(typed.join(""));
      expect(ranked).toBe(total);
      for (const { kind, count, query } of kinds) expect(watched.total(kind, query)).toBe(count);
    }),
    { seed: 11, numRuns: 300 },
  );
});

test("pages neither repeat nor skip, and the best of many matches is found", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const many = Array.from({ length: RANKED_PER_KIND + 50 }, (_, n) => ({
    title: `Lesson ${n}`,
    lesson_date: "2026-05-01",
    lesson_text: "Something about silt, among other things.",
  }));
  agent.insert("lessons", { title: "Silt moves", lesson_date: "2020-01-01" }, ...many);
  const find = searcher(await watching(agent.folder));
  const first = find("silt", { limit: "30" });
  const second = find("silt", { limit: "30", cursor: first.nextCursor });
  expect(titles(first)[0]).toBe("Silt moves");
  expect(second).toMatchObject({
    total: RANKED_PER_KIND + 51,
    ranked: RANKED_PER_KIND,
    nextCursor: null,
  });
  expect(new Set([...titles(first), ...titles(second)]).size).toBe(RANKED_PER_KIND);
  expect(titles(find("silt before:2021"))).toEqual(["Silt moves"]);
  expect(titles(find("silt after:2026-05-01T12:00Z"))).not.toContain("Silt moves");
  expect(() => find("silt", { cursor: "-1" })).toThrow("not a cursor");
});

test("private text changes nothing in an anonymous reader's results", async () => {
  const one = searcher(await watching(heron("Kingfisher").folder), "open");
  const other = searcher(await watching(heron("Tide survey heron").folder), "open");
  // A message's legacy id is a hash of, among other things, its subject.
  const shown = (found) => JSON.stringify(found).replace(/"(id|legacyId)":"\w+"/g, "");
  for (const typed of ["kingfisher", "tide", "survey", "heron", "from:heron", "kind:lesson"]) {
    expect(shown(one(typed))).toBe(shown(other(typed)));
  }
  expect(one("kingfisher").total).toBe(0);
  expect(titles(one("tide"))).toEqual(["tide", "tide-tide", "moorings"]);
});

describe.skipIf(!hasCorpus)("the corpus", () => {
  test("each decision's key finds that decision first", async () => {
    const watched = await watching(corpusDir);
    const decisions = watched.all("decisions");
    const firsts = decisions.map(({ key }) => searcher(watched)(key).items[0]?.record.id);
    expect(firsts).toHaveLength(64);
    expect(firsts).toEqual(decisions.map(({ id }) => id));
  });
});

test("a search can begin at any word inside a name, here and in a list", async () => {
  const mesh = await watching(heron("Speed up fetchUserProfile").folder);
  for (const q of [
    "UserProfile",
    "userprof",
    "Profile",
    "fetchUser",
    '"up fetchUserProfile nest"',
  ]) {
    expect(titles(searcher(mesh)(`${q} kind:messages`)), q).toEqual([
      "Speed up fetchUserProfile nest",
    ]);
  }
  expect(mesh.total("messages", "q=UserProfile")).toBe(1);
  expect(mesh.total("messages", "q=serProfile")).toBe(0);
  expect(searcher(mesh, "open")("UserProfile").total).toBe(0);
});

test.each([
  ["x".repeat(3000), "up to 500 characters"],
  ["a-".repeat(100), "up to 64 words"],
])("an absurd search is refused, and says the limit (%#)", async (q, limit) => {
  const mesh = await watching(heron().folder);
  expect(() => searcher(mesh)(q)).toThrow(limit);
  expect(() => mesh.total("messages", `q=${q}`)).toThrow(limit);
});

test.each([1, 40, 600])(
  "of many matches, %i to a minute, the newest are ranked",
  async (perMinute) => {
    const agent = createAgent(scratchFolder(), "heron");
    // They arrive out of order, as the rows of one minute may.
    const rows = Array.from({ length: 600 }, (_, n) => (n * 7) % 600).map((n) => ({
      ...{ session_name: "tides", filename: `${n}.json`, subject: "Low water" },
      timestamp: new Date(Date.UTC(2026, 4, 4) + (n * 60_000) / perMinute).toISOString(),
    }));
    agent.insert("transport_messages", ...rows);
    const { engine, page } = await watching(agent.folder);
    const asked = new URLSearchParams("q=water kind:message&limit=100");
    const { items } = search(engine.views.full.reader, asked, 0);
    expect(items.map(({ record }) => record)).toEqual(page("messages", "limit=50").items);
  },
);
