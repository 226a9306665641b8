import { expect, test } from "vitest";
import { inOrderOfSending, placingOf } from "@/lib/history/replay";
import { growthFilters } from "@/lib/statistics/growth";
import { sumOf } from "@/lib/statistics/rate";
import { DAY } from "@/lib/time/moment";
import { behaviourOf } from "@/server/queries/behaviour";
import { countsOverTime } from "@/server/queries/series";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";
import { meshAsOf } from "./as-of";
import { digestSince } from "./digest";

const row = (turn, timestamp, more = {}) => ({
  session_name: "survey",
  filename: `from-scout-${turn}.json`,
  turn,
  timestamp,
  from_agent: "scout",
  to_agent: "pilot",
  ...more,
});

test.each([
  ["America/Chicago", "2026-03-09T19:30:00-05:00"],
  ["Asia/Tokyo", "2026-03-09T02:00:00+09:00"],
  ["UTC", "2026-03-09T12:00:00Z"],
])(
  "in %s a date is a whole day, and the day of the moment is in doubt",
  async (timezone, moment) => {
    const scout = createAgent(scratchFolder(), "scout");
    const days = ["2026-03-08", "2026-03-09", "2026-03-10"];
    scout.insert(
      "decision_chain",
      ...days.map((day) => ({ decision_key: day, decided_date: day })),
    );
    scout.insert(
      "transport_messages",
      ...days.map((day, place) =>
        row(place, "2026-03-01T00:00:00Z", { processed: 1, processed_at: day }),
      ),
      row(5, "2026-03-10"),
    );
    const { engine, all } = await watching(scout.folder, { timezone });
    const { reader } = engine.views.full;
    const at = new Date(moment).toISOString();
    const then = meshAsOf(reader, null, at);

    expect(then).toMatchObject({
      decisions: { value: 1, sameDay: 1 },
      backlog: { value: 1, sameDay: 1 },
      links: [{ messages: 3 }],
    });
    expect(all("decisions", then.lists.decisions.query)).toMatchObject([{ key: "2026-03-08" }]);
    expect(all("messages", then.lists.backlog.query)).toMatchObject([
      { processedAt: "2026-03-10" },
    ]);
    expect(digestSince(reader, null, at, Date.now()).dated).toContainEqual(
      expect.objectContaining({ label: "Decisions", count: 2 }),
    );
  },
);

test.each([
  ["2026-03-10T00:00-05:00", "2026-03-11T00:00-05:00", ["10"]],
  ["2026-03-10T20:00-05:00", "2026-03-10T21:00-05:00", ["10"]],
  ["2026-03-09T23:00-05:00", "2026-03-10T01:00-05:00", ["09", "10"]],
  ["2026-03-10T00:00+09:00", "2026-03-11T00:00+09:00", ["10"]],
  ["2026-03-10T01:00+09:00", "2026-03-10T02:00+09:00", ["10"]],
])("from %s to %s, a list and its chart hold the dates %j", async (since, before, days) => {
  const scout = createAgent(scratchFolder(), "scout");
  for (const day of ["09", "10", "11"])
    scout.insert("decision_chain", { decision_key: day, decided_date: `2026-03-${day}` });
  const { engine, all, summary } = await watching(scout.folder);
  const filters = new URLSearchParams({ since, before });
  expect(all("decisions", `${filters}&sort=at`).map(({ key }) => key)).toEqual(days);
  const { reader } = engine.views.full;
  const { chosen } = countsOverTime(reader, summary().horizon.at, "decisions", filters);
  expect(chosen.buckets.flatMap(({ at, total }) => (total > 0 ? at.slice(8, 10) : []))).toEqual(
    days,
  );
});

test("a replay puts a message with only a date after the turn that it answers", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert(
    "transport_messages",
    row(1, "2026-03-09T21:00:00-05:00"),
    row(2, "2026-03-09"),
    row(3, "2026-03-09T23:00:00-05:00"),
    row(4, "2026-03-10"),
  );
  const { all, summary } = await watching(scout.folder);
  const byTime = all("messages", "sort=at");
  expect(byTime.map(({ turn }) => turn)).toEqual([2, 4, 1, 3]);
  expect(inOrderOfSending(byTime, "America/Chicago").map(({ turn }) => turn)).toEqual([1, 2, 3, 4]);

  const { day, week } = summary().traffic;
  expect([sumOf(day.buckets, ({ total }) => total), day.dateOnly, week.stepMs]).toEqual([
    2,
    2,
    DAY,
  ]);
});

test("a replay puts a message before its reply, whatever their clocks say, and says so", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  const say = (turn, timestamp, answers?) =>
    scout.message("survey", `${turn}.json`, {
      turn,
      timestamp,
      in_response_to: answers && `${answers}.json`,
    });
  say(1, "2026-03-09T21:00:00Z");
  say(2, "2026-03-09T16:00:00Z", 1);
  say(3, "2026-03-11");
  say(4, "2026-03-10", 3);
  say(5, "2026-03-12T10:00:00Z", 6);
  say(6, "2026-03-12T11:00:00Z", 5);
  const { all } = await watching(scout.folder);
  const ordered = inOrderOfSending(all("messages", "sort=at"), "UTC");
  expect(ordered.map(({ turn }, place) => [turn, placingOf(ordered, place, "UTC")])).toEqual([
    [1, "placed before a reply that is dated earlier"],
    [2, null],
    [3, "placed before a reply that is dated earlier"],
    [4, "no time: placed by its turn"],
    [5, null],
    [6, null],
  ]);
});

test("a run is not called idle on a day of its agent's messages that have only a date", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.exec("CREATE TABLE spawn_log (agent_id, event_id, status, started_at)");
  const times = ["2026-03-09T15:00:00Z", "2026-03-10T01:00:00Z", "2026-03-11T23:55:00Z"];
  scout.insert(
    "spawn_log",
    ...times.map((started_at) => ({ agent_id: "scout", status: "completed", started_at })),
  );
  scout.insert("transport_messages", row(1, "2026-03-09"), row(2, "2026-03-12"));
  const { engine } = await watching(scout.folder);
  expect(behaviourOf(engine.views.full.reader, Date.now())).toMatchObject({
    findings: [
      { sign: "Runs that changed nothing", evidence: [{ at: "2026-03-11T23:55:00.000Z" }] },
    ],
    bounds: [expect.stringContaining("What came of 2 model runs is unknown")],
  });
});

test("the operator's message and resolution leave a silent mesh's ranges where they were", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert("transport_messages", row(1, "2026-03-09T12:00:00Z"));
  scout.insert("epistemic_flags", { source: "from-scout-1.json", flag_text: "One sample" });
  const { summary, total } = await watching(scout.folder);
  const before = summary();

  const now = new Date().toISOString();
  scout.exec(`UPDATE epistemic_flags SET resolved = 1, resolved_at = '${now}'`);
  scout.insert("transport_messages", row(2, now, { from_agent: "human" }));
  await expect.poll(() => [summary().counts.messages, summary().debt.open]).toEqual([2, 0]);

  const { horizon, traffic } = summary();
  expect(horizon).toEqual({ at: "2026-03-09T13:00:00.000Z", historic: true });
  expect(traffic.all).toEqual({ ...before.traffic.all, later: 1 });
  const counts = (since) =>
    Object.values(growthFilters(since, horizon, "UTC")).map((filters) =>
      total("flags", new URLSearchParams(filters).toString()),
    );
  expect(counts("2026-03-02T00:00:00Z")).toEqual([1, 0]);
  expect(counts("2026-03-09T12:30:00Z")).toEqual([0, 0]);
});

test.each([
  ["America/Chicago", [2, 2, 0]],
  ["UTC", [1, 3, 0]],
  ["Asia/Tokyo", [1, 3, 0]],
])("in %s a flag with only a date is as young as the end of its day", async (timezone, ages) => {
  const scout = createAgent(scratchFolder(), "scout");
  // The mesh's last hour ends at 03:00 UTC on 11 March, which is still 10 March in Chicago.
  const times = ["2026-03-08", "2026-03-09", "2026-03-10T01:00:00Z", "2026-03-11T02:30:00Z"];
  for (const [turn, timestamp] of times.entries())
    scout.message("survey", `from-scout-${turn}.json`, {
      turn,
      timestamp,
      epistemic_flags: ["Tide"],
    });
  const { summary, total } = await watching(scout.folder, { timezone });

  const { debt, horizon } = summary();
  expect(debt.byAge.slice(0, 3).map(({ count }) => count)).toEqual(ages);
  const { added } = growthFilters("2026-03-10T03:00:00Z", horizon, timezone);
  expect(total("flags", new URLSearchParams(added).toString())).toBe(ages[0]);
});

test("a flag that was resolved on a span's first day, at an unknown hour, is cleared in it", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert("transport_messages", row(1, "2026-03-01T12:00:00Z"));
  scout.insert(
    "epistemic_flags",
    ...["2026-03-08", "2026-03-09"].map((day) => ({
      source: "from-scout-1.json",
      flag_text: day,
      resolved: 1,
      resolved_at: day,
    })),
  );
  const { total } = await watching(scout.folder);
  const horizon = { at: "2026-03-10T12:00:00.000Z", historic: false };
  const { cleared } = growthFilters("2026-03-09T12:00:00Z", horizon, "UTC");
  expect(total("flags", new URLSearchParams(cleared).toString())).toBe(1);
});

test("a gate that was resolved on the moment's day, at an unknown hour, is counted apart", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert(
    "pending_handoffs",
    ...["2026-03-08", "2026-03-09", "2026-03-10"].map((day) => ({
      gate_id: day,
      status: "resolved",
      created_at: "2026-03-01T00:00:00Z",
      resolved_at: day,
    })),
  );
  const { reader } = (await watching(scout.folder)).engine.views.full;
  expect(meshAsOf(reader, null, "2026-03-09T18:00:00.000Z").gates).toMatchObject({
    value: [{ title: "2026-03-10" }],
    sameDay: 1,
    untimed: 0,
  });
});

test("a gate with no date is counted apart, unless it had closed by the moment", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert(
    "pending_handoffs",
    { gate_id: "waits", status: "waiting", created_at: "" },
    { gate_id: "later", status: "resolved", created_at: "", resolved_at: "2026-03-10T00:00:00Z" },
    { gate_id: "before", status: "resolved", created_at: "", resolved_at: "2026-03-08T00:00:00Z" },
  );
  const { reader } = (await watching(scout.folder)).engine.views.full;
  expect(meshAsOf(reader, null, "2026-03-09T18:00:00.000Z").gates).toMatchObject({
    value: [],
    untimed: 2,
  });
});

test.each(["America/Chicago", "Asia/Tokyo"])(
  "in %s a moment that is a date alone is the start of that day",
  async (timezone) => {
    const scout = createAgent(scratchFolder(), "scout");
    for (const day of ["2026-03-08", "2026-03-09", "2026-03-10"])
      scout.insert("decision_chain", { decision_key: day, decided_date: day });
    const { call } = await apiOn((await watching(scout.folder, { timezone })).engine);
    expect((await call("GET history/since?at=2026-03-09")).json.dated).toContainEqual(
      expect.objectContaining({ label: "Decisions", count: 2 }),
    );
    expect((await call("GET history/as-of?at=2026-03-09")).json.decisions.value).toBe(1);
  },
);

test.each(["2026-03-08T20:00:00-05:00", "2026-03-09T12:00:00-05:00"])(
  "what was processed on a date alone may have been processed since %s",
  async (at) => {
    const scout = createAgent(scratchFolder(), "scout");
    const times = ["2026-03-07", "2026-03-09T00:30:00Z", "2026-03-09", "2026-03-09T23:00:00Z"];
    scout.insert(
      "transport_messages",
      ...times.map((time, turn) => row(turn, "2026-03-01", { processed: 1, processed_at: time })),
    );
    const { engine, all } = await watching(scout.folder);
    const { dated } = digestSince(engine.views.full.reader, null, new Date(at).toJSON(), 0);
    const { count, query } = dated.find(({ label }) => label === "Messages processed");
    expect(count).toBe(2);
    expect(all("messages", `${query}&sort=turn`).map(({ turn }) => turn)).toEqual([2, 3]);
  },
);
