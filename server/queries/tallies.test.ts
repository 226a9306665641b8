import { readFileSync, rmSync } from "node:fs";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { spreadOf } from "@/lib/behaviour/model";
import { judgePredictions } from "@/lib/statistics/predictions";
import { sumOf } from "@/lib/statistics/rate";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { behaviourOf } from "./behaviour";
import { meshAsOf } from "./history/as-of";
import { cost } from "./series";
import { runsByAgent } from "./tallies";

test("identical files of one folder are one message, which the ids of both open", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  const fields = { subject: "Cores", epistemic_flags: ["One sample"] };
  scout.message("survey", "from-scout-001.json", fields);
  const twin = scout.message("survey", "from-scout-002.json", { ...fields, body: "Different" });
  const { all, total } = await watching(scout.folder);
  const ids = all("messages").flatMap(({ id, legacyId }) => [id, legacyId]);
  expect(total("flags")).toBe(2);

  scout.write(relative(scout.folder, twin), readFileSync(twin.replace("002", "001")));
  await expect.poll(() => total("messages")).toBe(1);
  expect(total("flags")).toBe(1);
  expect(ids.map((id) => total("messages", `id=${id}`))).toEqual([1, 1, 1, 1]);
});

test("a claim row that lost its message joins the file that makes the claim, and keeps its id", async () => {
  const mesh = scratchFolder();
  const [scout, pilot] = [createAgent(mesh, "scout"), createAgent(mesh, "pilot")];
  scout.insert("claims", {
    transport_msg: 7,
    claim_id: "c1",
    claim_text: "Cores crumble",
    verified: 1,
  });
  const { all } = await watching(mesh);
  const [stray] = all("claims", "agent.missing=true");

  const file = pilot.message("survey", "from-pilot-001.json", { claims: ["Cores crumble"] });
  await expect.poll(() => all("claims")).toMatchObject([{ agent: "pilot", verified: true }]);
  expect(all("claims", `id=${stray.id}`)).toHaveLength(1);
  rmSync(file);
  await expect.poll(() => all("claims")).toEqual([stray]);
});

test("a session with open and private messages is listed for the public, with only the open ones", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert("transport_messages", {
    session_name: "core-survey",
    filename: "a.json",
    from_agent: "scout",
    timestamp: "2026-05-01T10:00:00Z",
  });
  scout.message("core-survey", "b.json", { to: "spy", thread_id: "secret" });
  scout.message("hidden", "c.json");
  const { all, page, summary } = await watching(scout.folder);
  const open = all("transport-sessions", "", "open");
  expect(open).toMatchObject([
    { name: "core-survey", messages: 1, partial: true, at: "2026-05-01T10:00:00.000Z" },
  ]);
  expect(JSON.stringify(open)).not.toMatch(/spy|secret/);
  expect(page("transport-sessions", "q=core")).toMatchObject({
    total: 1,
    items: [{ messages: 2 }],
  });
  expect([
    summary().counts["transport-sessions"],
    page("transport-sessions", "agent=scout").total,
  ]).toEqual([2, 2]);
});

test("history tells the public that records are withheld, and not that there are none", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.message("hidden", "c.json");
  const { engine } = await watching(scout.folder);
  const { messages } = meshAsOf(engine.views.open.reader, null, new Date().toISOString());
  expect(messages).toEqual({ basis: "none", why: "none is open to you" });
});

test("cost leaves out runs that never started, and follows the list's filters", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.exec(
    "CREATE TABLE spawn_log (agent_id, event_id, status, exit_code, duration_ms, cost, started_at)",
  );
  const runs = [
    ["scout", "completed", 0, 900, 2],
    ["scout", "failed", 1, 5, 3],
    ["scout", "failed", 0, 0, 50],
    ["scout", "refused", null, null, 50],
    ["pilot", "completed", 0, 900, 1],
  ];
  scout.insert(
    "spawn_log",
    ...runs.map(([agent_id, status, exit_code, duration_ms, paid], event_id) => ({
      agent_id,
      event_id,
      status,
      exit_code,
      duration_ms,
      cost: paid,
      started_at: "2026-05-04T10:00:00Z",
    })),
  );
  const { engine, summary } = await watching(scout.folder);
  const { reader } = engine.views.full;
  const sum = ({ all }) => sumOf(all.buckets, ({ total }) => total);
  expect([
    sum(summary().cost),
    sum(cost(reader, summary().horizon.at, undefined, "agent=pilot")),
  ]).toEqual([6, 1]);
  expect(runsByAgent(reader, "agent=scout")).toEqual([
    { agent: "scout", runs: 4, failed: 2, cost: 5 },
  ]);
});

test("the promotion scan counts recurrences, and no lesson that has graduated", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.exec("ALTER TABLE lessons ADD recurrence; ALTER TABLE lessons ADD promotion_status");
  const lessons = [
    ["drift", 3, null],
    ["haste", 1, "graduated"],
    ["haste", 4, "hook-graduated"],
    ["haste", 1, "graduated"],
    ["noise", null, null],
  ];
  scout.insert(
    "lessons",
    ...lessons.map(([pattern_type, recurrence, promotion_status], title) => ({
      title,
      pattern_type,
      recurrence,
      promotion_status,
    })),
  );
  expect((await watching(scout.folder)).summary().promotion).toEqual([
    { patternType: "haste", lessons: 3, graduated: 3, seen: 0, promotable: false },
    { patternType: "drift", lessons: 1, graduated: 0, seen: 3, promotable: true },
    { patternType: "noise", lessons: 1, graduated: 0, seen: 1, promotable: false },
  ]);
});

test("a prediction with no outcome is not counted as untested", () => {
  const cells = ["untested", null, "withdrawn"].map((outcome) => ({
    domain: null,
    outcome,
    count: 1,
  }));
  expect(judgePredictions(cells).overall).toMatchObject({ untested: 1, unknown: 2 });
});

test("a long run of failures is said in full, with all its evidence", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.exec("CREATE TABLE spawn_log (agent_id, status, started_at)");
  scout.insert(
    "spawn_log",
    ...Array.from({ length: 41 }, (_, n) => ({
      agent_id: "scout",
      status: "failed",
      started_at: `2026-05-04T10:${10 + n}:00Z`,
    })),
  );
  const { reader } = (await watching(scout.folder)).engine.views.full;
  const { findings } = behaviourOf(reader, Date.now());
  expect(spreadOf(findings[0])).toBe("40 times, in one trajectory");
  expect(findings.map(({ evidence }) => evidence.length)).toEqual([40, 25]);
  expect(behaviourOf(reader, Date.now(), findings[1].id).findings[1].evidence).toHaveLength(41);
});
