import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BreakerBody } from "@/lib/api/commands";
import { journalFileIn } from "@/server/journal/file";
import { openSqlite } from "@/server/platform/sqlite";
import { startEngine } from "@/server/queries/engine";
import { standIn } from "@/testing/runtimes";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

/** Long enough to need a page that the journal does not have. */
const REASON = "No room. ".repeat(1000).trim();

async function setUp() {
  const runDir = scratchFolder();
  const agent = standIn("agentd", scratchFolder(), "heron", runDir);
  const mesh = await watching(agent.folder, { runDir });
  const isAsleep = () => agent.query("SELECT 1 FROM autonomy_budget WHERE sleep_mode").length > 0;
  return { agent, mesh, runDir, isAsleep };
}

const set = (commands, body) => commands.breaker.set("ana", BreakerBody.parse(body));

test("on a full disk a pause takes effect, says that it is not recorded, and is recorded later", async () => {
  const { mesh, runDir, isAsleep } = await setUp();
  const { commands } = servicesOn(mesh.engine);
  const { sql } = mesh.engine.journal;
  sql.get("PRAGMA max_page_count = 1");
  expect(await set(commands, { paused: true, reason: REASON })).toEqual({ failure: null });
  expect([readdirSync(runDir), isAsleep()]).toEqual([["mesh-pause"], true]);
  expect(commands.breaker.state(null)).toMatchObject({
    paused: true,
    unrecorded: "the disk is full",
  });
  await expect(set(commands, { paused: false })).rejects.toMatchObject({ status: 507 });

  sql.get("PRAGMA max_page_count = 100000");
  await expect.poll(() => mesh.total("deliveries", "state=done")).toBe(2);
  expect(mesh.all("audit", "action=breaker.set")).toMatchObject([{ actor: "ana" }]);
  expect(commands.breaker.state(null).unrecorded).toBeNull();
  await set(commands, { paused: false });
  expect([readdirSync(runDir), isAsleep()]).toEqual([[], false]);
});

test("a pause does not wait for a journal that another process has locked", async () => {
  const { mesh, runDir } = await setUp();
  const { commands } = servicesOn(mesh.engine);
  const holder = openSqlite(journalFileIn(mesh.settings.dataDir)).exec("BEGIN IMMEDIATE");
  await set(commands, { paused: true });
  expect([readdirSync(runDir), commands.breaker.state(null).unrecorded]).toEqual([
    ["mesh-pause"],
    "the journal is busy",
  ]);
  holder.close();
  await expect.poll(() => mesh.total("audit", "action=breaker.set")).toBe(1);
});

test("a pause that was never recorded is recorded at the next start, and a forged one is not", async () => {
  const { agent, mesh, runDir } = await setUp();
  const { commands } = servicesOn(mesh.engine);
  mesh.engine.journal.sql.get("PRAGMA max_page_count = 1");
  await set(commands, { paused: true, reason: REASON });
  commands.stop();
  mesh.stop();
  const note = { by: "bo", agent: "heron", reason: null, until: null, commandId: "x", givenAt: "" };
  writeFileSync(join(runDir, "sync-pause-heron"), JSON.stringify(note));

  const again = await watching(agent.folder, mesh.settings);
  servicesOn(again.engine);
  await expect
    .poll(() => again.all("audit", "action=breaker.set"))
    .toMatchObject([{ actor: "ana", summary: "Paused the mesh" }]);
});

test.each([null, "heron"])(
  "a pause of %s and its resume need no index, and show without one",
  async (target) => {
    const { mesh, runDir, isAsleep } = await setUp();
    mesh.stop();
    const neverCatchesUp = () => ({
      catchUp: () => new Promise(() => undefined),
      stop: () => undefined,
    });
    const engine = startEngine({ ...mesh.settings, dataDir: scratchFolder() }, neverCatchesUp);
    onTestFinished(engine.stop);
    const { commands } = servicesOn(engine);
    const shown = async () => (await engine.views.full.channel.snapshot()).summary.pauses;

    await set(commands, { paused: true, agent: target });
    expect([readdirSync(runDir).length, isAsleep()]).toEqual([1, true]);
    expect(await shown()).toMatchObject([{ agent: target, by: "ana" }]);
    await set(commands, { paused: false, agent: target });
    expect([readdirSync(runDir), isAsleep(), await shown()]).toEqual([[], false, []]);
  },
);

test("a locked database does not hold the file back, and is named until it is written", async () => {
  const { agent, mesh, runDir, isAsleep } = await setUp();
  const { commands } = servicesOn(mesh.engine);
  const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
  expect(await set(commands, { paused: true })).toEqual({ failure: "the database is locked" });
  expect(existsSync(join(runDir, "mesh-pause"))).toBe(true);
  const failing = () => commands.breaker.state(null).failing;
  await expect.poll(failing).toEqual([{ agent: "heron", error: "the database is locked" }]);
  await expect.poll(() => mesh.all("agents")).toMatchObject([{ pauseEffect: "unconfirmed" }]);

  holder.close();
  await expect.poll(failing).toEqual([]);
  await expect.poll(() => mesh.all("agents")[0].status).toBe("paused");
  expect(isAsleep()).toBe(true);
});
