import { expect, onTestFinished, test } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { DAY, HOUR, MINUTE } from "@/lib/time/moment";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { noteIncident } from "@/server/commands/incidents";
import { select } from "@/server/index/select";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { ask } from "@/testing/asking";
import { batchOf, directIndex, messageBatch } from "@/testing/direct-index";
import { repeated, writeWeekOfRuns } from "@/testing/failing-runs";
import { scratchFolder, watching } from "@/testing/watching";

const START = Date.parse("2026-05-04T00:00:00Z");
const after = (hours, minutes = 0) => new Date(START + hours * HOUR + minutes * MINUTE).toJSON();

const BURSTS = [
  {
    hour: 30,
    errors: [
      ...repeated(6, (n) => `API Error: 529 overloaded (request req_${n}f${n * 7})`),
      ...repeated(9, (n) => `circuit breaker open after ${n + 6} failures`),
    ],
  },
  { hour: 54, errors: repeated(8, (n) => `write /var/log/run-${n}.log: no space left`) },
  { hour: 78, errors: repeated(5, () => "<img src=x> | =1+1 [a](b)") },
];

async function weekWith(bursts, start = START) {
  const agent = createAgent(scratchFolder(), "heron");
  writeWeekOfRuns(agent, start, bursts);
  const mesh = await watching(agent.folder);
  return { agent, mesh, bursts: () => mesh.all("incidents", "type=failed-runs&sort=at") };
}

test("a week with three bursts has three incidents, each with its causes", async () => {
  const { bursts } = await weekWith(BURSTS);
  expect(bursts()).toMatchObject([
    {
      ...{ detected: true, at: after(30), endedAt: after(30, 14), count: 15, agents: ["heron"] },
      firstCause: "API Error: 529 overloaded (request …)",
      causes: [
        { text: "API Error: 529 overloaded (request …)", count: 6, refusal: false },
        { text: "circuit breaker open after … failures", count: 9, refusal: true },
      ],
      recursEveryMs: DAY,
    },
    { at: after(54), count: 8, cost: 8, causes: [{ count: 8 }], recursEveryMs: DAY },
    { at: after(78), count: 5, recursEveryMs: DAY },
  ]);
});

test("an agent's card gets its latest incident of the past week", async () => {
  const { mesh, bursts } = await weekWith(BURSTS, Date.now() - 7 * DAY);
  await expect.poll(() => mesh.summary().incidents).toMatchObject([{ id: bursts()[2].id }]);
});

test("a quiet week raises nothing, although some of its runs fail", async () => {
  const { agent, mesh } = await weekWith([], Date.now() - 7 * DAY);
  agent.heartbeat();
  expect(mesh.total("runs", "failed=true")).toBe(30);
  expect(mesh.all("incidents")).toEqual([]);
});

test("a burst that goes on is in Attention, and leaves it when runs succeed again", async () => {
  const { agent, mesh, bursts } = await weekWith([], Date.now() - 7 * DAY - HOUR);
  const run = (minutesAgo, error) => ({
    ...{ agent_id: "heron", exit_code: error ? 1 : 0, error, duration_ms: 900 },
    started_at: new Date(Date.now() - minutesAgo * MINUTE).toJSON(),
  });
  const listed = () => mesh.summary().attention.filter(({ target }) => target.kind === "incidents");

  agent.insert("spawn_log", ...[15, 14, 13, 12, 11, 10].map((ago) => run(ago, "No quota left")));
  await expect.poll(listed).toMatchObject([
    {
      title: "Runs of heron keep failing",
      detail: expect.stringMatching(/^6 failed runs in .*Top cause: No quota left/),
    },
  ]);
  agent.insert("spawn_log", ...[3, 2, 1].map((ago) => run(ago, null)));
  await expect.poll(listed).toEqual([]);
  expect(bursts()).toMatchObject([{ count: 6, endedAt: expect.any(String) }]);
});

async function meshWhereDetectorsRest() {
  const agent = createAgent(scratchFolder(), "heron");
  const run = (minute, exit_code) => ({
    agent_id: "heron",
    exit_code,
    started_at: after(0, minute),
  });
  writeWeekOfRuns(agent, START - 8 * DAY, []);
  agent.insert("spawn_log", ...repeated(1001, (minute) => run(minute, 0)));
  const burst = () => agent.insert("spawn_log", ...repeated(6, (n) => run(1001 + n, 1)));
  return { agent, burst, mesh: await watching(agent.folder) };
}

test("in a mesh so large that detectors rest, a burst shows with no further change", async () => {
  const { mesh, burst } = await meshWhereDetectorsRest();
  burst();
  await expect.poll(() => mesh.all("incidents", "type=failed-runs")).toMatchObject([{ count: 6 }]);
});

test("a burst from while the server was down is on show once it is ready", async () => {
  const { agent, mesh, burst } = await meshWhereDetectorsRest();
  mesh.stop();
  burst();
  const again = await watching(agent.folder, { dataDir: mesh.settings.dataDir });
  expect(again.all("incidents", "type=failed-runs")).toMatchObject([{ count: 6 }]);
});

test("a pause long after an agent fell silent leaves the incident standing", async () => {
  const { agent, mesh } = await weekWith([]);
  agent.heartbeat();
  agent.insert("spawn_log", { agent_id: "heron", exit_code: 0, started_at: new Date().toJSON() });
  const silences = () => mesh.all("incidents", "type=silence").map(({ id }) => id);
  await expect.poll(silences).toHaveLength(1);
  const before = silences();
  const { call } = await apiOn(mesh.engine);
  for (const paused of [true, false]) await call("POST breaker", { paused });
  agent.exec(
    `UPDATE spawn_log SET started_at = '${new Date().toJSON()}' WHERE rowid = (SELECT max(rowid) FROM spawn_log)`,
  );
  await expect
    .poll(() => mesh.all("incidents", "type=silence")[0]?.endedAt)
    .toBe(agent.query("SELECT max(started_at) at FROM spawn_log")[0].at);
  expect(silences()).toEqual(before);
});

test("notes outlast a rebuild and a start that moves, and a report keeps errors as text", async () => {
  const { agent, mesh, bursts } = await weekWith(BURSTS);
  const { call, url, services } = await apiOn(mesh.engine);
  const { id } = bursts()[2];
  expect((await call(`POST incidents/${id}/acknowledgement`, {})).status).toBe(200);
  expect((await call(`POST incidents/${id}/acknowledgement`, {})).status).toBe(409);
  expect((await call(`POST incidents/${id}/notes`, { note: "x" }, null)).status).toBe(401);
  await call(`POST incidents/${id}/notes`, { note: "Rotated <b>it</b>" });

  const report = async (format) =>
    (await fetch(`${url}/api/v1/incidents/${id}/report?format=${format}`)).text();
  expect(await report("html")).toMatch(/<svg.*&#60;img src=x&#62;.*Rotated &#60;b&#62;it/s);
  expect(await report("html")).not.toMatch(/<img|<b>|<script/);
  const rows = (await report("md")).split("\n").filter((line) => line.startsWith("| 5 |"));
  expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual([5]);
  expect(rows[0]).not.toMatch(/(?<!\\)<img|(?<!\\)\[a/);

  services.commands.stop();
  mesh.stop();
  agent.insert("spawn_log", { agent_id: "heron", exit_code: 1, started_at: after(78, -1) });
  const again = await watching(agent.folder, { dataDir: mesh.settings.dataDir, build: "next" });
  expect(again.all("incidents", "type=failed-runs&sort=at")).toMatchObject([
    { notes: [] },
    { notes: [] },
    { count: 6, acknowledgedBy: "(token)", notes: [{ text: "Rotated <b>it</b>" }] },
  ]);
});

test("an incident that is opened by hand has a timeline with repeats folded", async () => {
  const { mesh } = await weekWith(BURSTS);
  const { call } = await apiOn(mesh.engine);
  const body = { title: "The disk", at: after(53.9), endedAt: after(54.5), agents: ["heron"] };
  expect((await call("POST incidents", { ...body, endedAt: after(1) })).status).toBe(400);
  const [soon, later] = [HOUR, 2 * HOUR].map((ms) => new Date(Date.now() + ms).toJSON());
  for (const span of [{ at: soon, endedAt: later }, { endedAt: "9999-12-31T23:59:00Z" }])
    expect((await call("POST incidents", { ...body, ...span })).status).toBe(400);
  expect((await call("POST incidents", { ...body, agents: ["egret"] })).status).toBe(400);

  const { json: opened } = await call("POST incidents", body);
  expect(opened).toMatchObject({ detected: false, description: "The disk", cost: 8 });
  expect((await call(`GET incidents/${opened.id}/timeline`)).json.entries).toMatchObject([
    { sort: "failed run", count: 8, at: after(54), lastAt: after(54, 7) },
  ]);
});

test("a timeline holds the directives and batches that went to its agents, and no others", async () => {
  const folder = scratchFolder();
  for (const name of ["egret", "heron"]) ask(createAgent(folder, name));
  const mesh = await watching(folder);
  const { call } = await apiOn(mesh.engine);
  await call("POST directives", { to: ["egret"], subject: "Count the nests" });
  await call("POST directives", { to: ["all"], subject: "Rest" });
  const items = mesh.all("approvals", "agent=egret").map(({ id, cid }) => ({ id, cid }));
  await call("POST approvals/batch", { verdict: "approve", items });

  const [at, endedAt] = [-HOUR, HOUR].map((ms) => new Date(Date.now() + ms).toJSON());
  const commandsFor = async (agents) => {
    const { id } = (await call("POST incidents", { title: "The tide", at, endedAt, agents })).json;
    const { entries } = (await call(`GET incidents/${id}/timeline`)).json;
    return entries.filter(({ sort }) => sort === "command").map(({ text }) => text);
  };
  expect(await commandsFor([])).toHaveLength(3);
  expect(await commandsFor(["egret"])).toHaveLength(3);
  expect(await commandsFor(["heron"])).toEqual([expect.stringContaining("Rest")]);
});

test("an incident that is opened by hand counts runs that arrive later, and denies no error", async () => {
  const { agent, mesh } = await weekWith(BURSTS);
  const { call, url } = await apiOn(mesh.engine);
  const body = { title: "The disk", at: after(53.9), endedAt: after(54.5) };
  const { id } = (await call("POST incidents", body)).json;
  const late = { agent_id: "heron", exit_code: 0, duration_ms: 900, cost: 2 };
  agent.insert("spawn_log", { ...late, started_at: after(54, 20) });
  await expect.poll(() => mesh.all("incidents", "type=manual")).toMatchObject([{ cost: 10 }]);
  const report = await (await fetch(`${url}/api/v1/incidents/${id}/report`)).text();
  expect(report).toContain("no space left");
  expect(report).not.toContain("no error");
});

test("an incident that is opened by hand goes on until its end has come", () => {
  const { writer, reader, becomeReady, close } = directIndex(scratchFolder());
  onTestFinished(close);
  becomeReady();
  const span = { at: after(1), lastAt: after(6) };
  const incident = { id: "disk", type: "manual", title: "The disk", agents: [], ...span };
  const note = { incident, change: "open", note: null, by: "ana", at: after(2) } as const;
  writer.gather([
    batchOf("heron", "journal", "1", { type: "incident-note", key: "1", seq: 1, note }),
  ]);
  writer.settle();
  const ends = [2, 6].map((hour) => {
    writer.assess(Date.parse(after(hour)));
    return select(reader, "incidents")[0]?.endedAt;
  });
  expect(ends).toEqual([null, after(6)]);
});

test("of two operators who acknowledge at once, one is told of the other", async () => {
  const { mesh, bursts } = await weekWith(BURSTS);
  const { commands } = (await apiOn(mesh.engine)).services;
  const tries = ["ana", "bo"].map((name) => noteIncident(commands, name, bursts()[0].id, null));
  expect(await Promise.allSettled(tries)).toMatchObject([
    { status: "fulfilled" },
    { reason: { status: 409, message: "ana has already acknowledged it." } },
  ]);
});

test.each(["America/Chicago", "UTC"])(
  "a timeline and a search in %s take a date as a whole day",
  async (timezone) => {
    const agent = createAgent(scratchFolder(), "heron");
    ["2026-03-09", "2026-03-09", "2026-03-10"].forEach((timestamp, n) =>
      agent.message("tide", `from-heron-00${n}.json`, { turn: n, timestamp, subject: `Tide ${n}` }),
    );
    const { call } = await apiOn((await watching(agent.folder, { timezone })).engine);
    const offset = timezone === "UTC" ? "Z" : "-05:00";
    const [at, endedAt] = ["12:00", "21:00"].map((time) => `2026-03-09T${time}:00${offset}`);
    const { id } = (await call("POST incidents", { title: "The tide", at, endedAt })).json;
    expect((await call(`GET incidents/${id}/timeline`)).json.omissions).toEqual([
      "It leaves out 2 messages with a date and no time.",
    ]);

    const found = async (filter) =>
      (await call(`GET search?q=${encodeURIComponent(`kind:message ${filter}`)}`)).json.total;
    const filters = [`before:${endedAt}`, `after:${at}`, "before:2026-03-10", "after:2026-03-10"];
    expect(await Promise.all(filters.map(found))).toEqual([2, 3, 2, 1]);
  },
);

test.skipIf(!hasCorpus)("the corpus's halt loop is one incident", async () => {
  const { all } = await watching(corpusDir);
  const halts = all("messages", "type=halt&from=unratified-agent&sort=at");
  expect(all("incidents", "type=halt-loop")).toMatchObject([
    { agents: ["unratified-agent"], count: 134, at: halts[0].at, endedAt: halts[133].at },
  ]);
  expect(
    all("incidents", "type=broken-invariant&agent=unratified-agent").filter(({ at }) =>
      at.startsWith("2026-03-11"),
    ),
  ).toEqual([]);
  expect(halts[0].at).toBe("2026-03-11T05:01:01.000Z");
});

test("a detected incident's cost counts runs that arrive later", async () => {
  const { agent, mesh } = await weekWith([]);
  for (let n = 0; n < 5; n++) {
    const halt = { from: "heron", message_type: "halt", turn: n, timestamp: after(9, n + 1) };
    agent.message("local-coordination", `halt-${n}.json`, halt);
  }
  const loops = () => mesh.all("incidents", "type=halt-loop");
  await expect.poll(loops).toMatchObject([{ count: 5, cost: null }]);
  agent.insert("spawn_log", { agent_id: "heron", exit_code: 0, cost: 2, started_at: after(9, 3) });
  await expect.poll(loops).toMatchObject([{ cost: 2 }]);
});

test("a gap between runs that belong to no agent is no silence", async () => {
  const [agent, projects] = [createAgent(scratchFolder(), "heron"), scratchFolder()];
  for (const hour of [...Array(60).keys(), 200]) {
    const run = { session: `run-${hour}`, startsAt: START + hour * HOUR };
    transcriptWriter({ projects, cwd: "/elsewhere", ...run }).reply("Done");
  }
  const { all, total } = await watching(agent.folder, { transcripts: [projects] });
  expect(total("runs")).toBe(61);
  expect(all("incidents")).toEqual([]);
});

test("a silence is found as time passes, although no record changes", () => {
  const { writer, reader, close } = directIndex(scratchFolder());
  onTestFinished(close);
  const report = { name: "heron", at: after(0), autonomous: true, schedule: null, caveats: [] };
  const unknown = { host: null, backlog: null, schemaVersion: null };
  writer.gather([
    batchOf("heron", "heartbeat", "1", { type: "report", report: { ...report, ...unknown } }),
    ...[...Array(73).keys()].map((turn) =>
      messageBatch("heron", "tide", `${turn}.json`, {
        from: "heron",
        turn,
        timestamp: after(turn),
      }),
    ),
  ]);
  writer.markFilled();
  const silences = [76, 77, 79].map((hour) => {
    writer.assess(Date.parse(after(hour)));
    return select(reader, "incidents", "WHERE type = 'silence'").length;
  });
  expect(silences).toEqual([0, 0, 1]);
});
