import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { factStoreOn } from "@/server/index/facts";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { examine } from "./scan";
import { followFiles } from "./source";

const filesOnly = () => createAgent(scratchFolder(), "heron", null);

/** Follows an agent's files with no index behind them, and resolves after the first reading. */
async function readAlone({ folder }, emit) {
  const factStore = factStoreOn((await watching(scratchFolder())).engine.views.full.reader);
  const context = { factStore, timezone: "UTC", publicKey: "", emit };
  const source = followFiles({ root: folder, folder, owner: "heron" }, context);
  onTestFinished(source.stop);
  await source.firstRead;
}

test("follows files and session folders as they come, change and go", async () => {
  const agent = filesOnly();
  const { all } = await watching(agent.folder);
  const subjects = () => all("messages").map(({ subject }) => subject);

  const file = agent.message("tides", "from-heron-001.json", { subject: "Low water" });
  await expect.poll(subjects).toEqual(["Low water"]);
  writeFileSync(file, JSON.stringify({ from: "heron", subject: "High water" }));
  await expect.poll(subjects).toEqual(["High water"]);
  rmSync(dirname(file), { recursive: true });
  await expect.poll(subjects).toEqual([]);
  expect(all("transport-sessions")).toEqual([]);
});

test("a first reading sends the newest messages first, even after a heartbeat", async () => {
  const agent = filesOnly();
  for (const [session, age] of [
    ["reeds", 9],
    ["tides", 1],
    ["weirs", 5],
  ]) {
    // The names do not sort by time, as when several agents write to one session.
    const files = [4, 1, 5, 2, 3].map((n) => agent.message(session, `from-heron-${n}.json`, {}));
    files.forEach((file, place) => utimesSync(file, place, place));
    utimesSync(dirname(files[0]), 100 - age, 100 - age);
  }
  agent.heartbeat();
  const sent = [];
  await readAlone(agent, (batches) => sent.push(batches.map(({ part }) => part.path)));

  expect(sent[0].filter((path) => path.includes("sessions"))).toEqual([
    "transport/sessions/local-coordination/heartbeat-heron.json",
    ...[3, 2].map((n) => `transport/sessions/tides/from-heron-${n}.json`),
  ]);
});

test("a first reading that is stopped ends with no error, although the index is closed", async () => {
  const { folder } = filesOnly();
  const index = await watching(scratchFolder());
  const context = { factStore: factStoreOn(index.engine.views.full.reader), emit: vi.fn() };
  const source = followFiles({ root: folder, folder, owner: "heron" }, context);
  rmSync(folder, { recursive: true });
  source.stop();
  index.stop();
  await expect(source.firstRead).resolves.toBeUndefined();
});

test("more half-written files than one turn takes do not hold up the others", async () => {
  const agent = filesOnly();
  agent.message("tides", "from-heron-001.json");
  for (let n = 0; n < 60; n++) agent.write(`transport/sessions/tides/draft-${n}.json`, "{");
  // While the clock stands still, the drafts may always be being written.
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const paths: string[] = [];
  await readAlone(agent, (batches) => paths.push(...batches.map(({ part }) => part.path)));
  expect(paths).toContain("transport/sessions/tides/from-heron-001.json");
});

test("a new message does not wait for a burst of files, during which the source is reading", async () => {
  const [agent, elsewhere] = [filesOnly(), filesOnly()];
  agent.message("tides", "from-heron-0.json", {});
  for (let n = 1; n <= 400; n++) elsewhere.message("loop", `from-heron-${n}.json`, {});
  const sent = [];
  await readAlone(agent, (batches) => {
    sent.push(...batches.map(({ part, upserts }) => upserts[0]?.draft?.state ?? part.path));
    if (sent.at(-1) !== "reading") return;
    for (const session of ["tides", "weirs"]) agent.message(session, "help.json", {});
  });
  const loop = "transport/sessions/loop";
  renameSync(join(elsewhere.folder, loop), join(agent.folder, loop));
  await expect.poll(() => sent.lastIndexOf("current")).toBeGreaterThan(400);

  const during = sent.slice(
    sent.indexOf("reading"),
    sent.findLastIndex((path) => path.startsWith(loop)),
  );
  expect(during).toContain("transport/sessions/tides/help.json");
  expect(during).toContain("transport/sessions/weirs/help.json");
});

test.each([
  ["another session", "tides"],
  ["the same session", "loop"],
])("a message in %s is read while files come faster than they are read", async (_, session) => {
  const agent = filesOnly();
  for (const name of ["loop", "tides"]) agent.message(name, "from-heron-0.json", {});
  const request = `transport/sessions/${session}/help.json`;
  const flood = { files: 0, endsAt: 0, filesAtRequest: Infinity };
  function writeMore() {
    for (let n = 0; n < 60; n++) agent.message("loop", `from-heron-${++flood.files}.json`, {});
  }
  await readAlone(agent, (batches) => {
    if (batches.some(({ part }) => part.path === request))
      [flood.filesAtRequest, flood.endsAt] = [flood.files, 0];
    if (flood.files < flood.endsAt) writeMore();
  });

  flood.endsAt = 1500;
  for (let n = 0; n < 3; n++) writeMore();
  agent.write(request, { from: "heron", to: "human" });
  await expect.poll(() => flood.filesAtRequest).toBeLessThan(1500);
});

test("a folder keeps the time of its last change across a restart", async () => {
  const agent = filesOnly();
  agent.message("tides", "from-heron-001.json");
  const first = await watching(agent.folder);
  const [{ at }] = first.all("sources");
  first.stop();

  const second = await watching(agent.folder, first.settings);
  expect(second.all("sources")).toMatchObject([{ at }]);
});

test("keeps the last good version of a file that breaks, until it is mended", async () => {
  const agent = filesOnly();
  const file = agent.message("tides", "from-heron-001.json", { subject: "Low water" });
  const { all } = await watching(agent.folder);

  writeFileSync(file, '{"from": "heron",\n"subject": ');
  await expect
    .poll(() => all("problems"))
    .toMatchObject([
      {
        path: "heron/transport/sessions/tides/from-heron-001.json",
        message: "Unreadable: it is not valid JSON: it ends too early.",
        lastGoodAt: expect.any(String),
      },
    ]);
  expect(all("messages")).toMatchObject([{ subject: "Low water" }]);

  agent.message("tides", "from-heron-001.json", { subject: "Slack water" });
  await expect.poll(() => all("problems")).toEqual([]);
  expect(all("messages")).toMatchObject([{ subject: "Slack water" }]);
});

test("a broken file is a problem by the time that the mesh is ready", async () => {
  const agent = filesOnly();
  agent.write("transport/sessions/tides/from-heron-001.json", "{");
  const { all } = await watching(agent.folder);
  expect(all("problems")).toMatchObject([{ lastGoodAt: null }]);
});

test("names each file that it skips, with the reason", async () => {
  const agent = filesOnly();
  agent.write("transport/sessions/tides/a-list.json", [1, 2]);
  agent.write("transport/sessions/tides/b-attachment.json", { depths: [] });
  agent.write("transport/sessions/tides/c-trace.jsonl", "{}\n{}");
  mkdirSync(join(agent.folder, "transport/sessions/tides/d-folder"));
  agent.write("transport/sessions/z-stray.json", {});
  const { all, total } = await watching(agent.folder);

  expect(all("skipped").map(({ reason }) => reason)).toEqual([
    "A list or a bare value, not a message",
    "An attachment: it names no sender",
    "Not a JSON file",
    "Not a file",
    "Not in a session's folder",
  ]);
  expect([total("messages"), total("problems")]).toEqual([0, 0]);
});

test("a session that was listed as gone, and is back when it is read, is not skipped", async () => {
  const agent = filesOnly();
  agent.message("tides", "from-heron-001.json");
  const factStore = factStoreOn((await watching(scratchFolder())).engine.views.full.reader);
  const site = { root: agent.folder, folder: agent.folder, owner: "heron" };
  expect(examine(site, "transport/sessions/tides", { factStore }).batch.upserts).toEqual([]);
});

test("keeps the data of a folder that vanishes, and follows it again when it returns", async () => {
  const mesh = scratchFolder();
  const agent = createAgent(mesh, "heron", null);
  agent.message("tides", "from-heron-001.json");
  const { all, total } = await watching(mesh);

  const elsewhere = join(scratchFolder(), "away");
  renameSync(agent.folder, elsewhere);
  await expect
    .poll(() => all("problems", "agent=heron"))
    .toMatchObject([{ message: "Unreadable: the folder is gone." }]);
  expect(total("messages")).toBe(1);

  renameSync(elsewhere, agent.folder);
  agent.message("tides", "from-heron-002.json", { turn: 2 });
  await expect.poll(() => [total("messages"), total("problems")]).toEqual([2, 0]);
});

test("takes status, budget, backlog and schedule from what an agent publishes", async () => {
  const agent = filesOnly();
  agent.write("transport/sessions/local-coordination/mesh-state-heron.json", {
    timestamp: new Date().toISOString(),
    agent_id: "heron",
    autonomy_budget: { budget_max: 20, budget_current: 15 },
    recent_actions: [{ action_type: "sync", created_at: "2026-05-04T10:00:00Z" }],
    transport: { unprocessed: 4 },
    schedule: { cron_interval_min: 5 },
  });
  agent.write("transport/sessions/local-coordination/mesh-state-ibis.json", {
    activation: 0.3,
    signals: {},
    transport: { unprocessed: "some" },
    timestamp: "2026-03-21T15:29:03Z",
  });
  const { all, total } = await watching(agent.folder);

  expect(all("agents")).toMatchObject([
    {
      id: "heron",
      status: "nominal",
      budget: { spent: 5, cutoff: 20 },
      backlog: 4,
      schedule: { intervalMinutes: 5 },
    },
    {
      id: "ibis",
      status: "stale",
      budget: null,
      backlog: null,
      watched: false,
      caveats: ['transport.unprocessed is not a count: "some"'],
    },
  ]);
  expect([total("actions"), total("messages")]).toEqual([1, 0]);
});
