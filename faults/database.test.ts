import {
  chmodSync,
  copyFileSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { holdOpen, SQLITE_SHELL } from "@/testing/programs";
import { scratchFolder, watching } from "@/testing/watching";
import { messagesSql } from "./messages";
import { rig } from "./rig";

test.skipIf(!SQLITE_SHELL).each(["wal", "delete"])(
  "a database locked in %s mode shows what was committed, and the rest once it is",
  async (mode) => {
    const { agent, live, expectWhole } = await rig();
    const shell = holdOpen(agent.database);
    agent.exec(`PRAGMA journal_mode = ${mode}`);
    await shell.run(
      `${messagesSql(301, 310)} BEGIN EXCLUSIVE; ${messagesSql(311, 320)} SELECT 1 WHERE 0`,
    );
    await expect.poll(() => live.total("messages")).toBe(310);
    await shell.run("COMMIT");
    await shell.close();
    await expectWhole();
    expect(live.total("messages")).toBe(320);
  },
);

test.each([
  ["corrupt", (file) => writeFileSync(file, readFileSync(file).fill(0xa5, 4096))],
  ["truncated", (file) => truncateSync(file, 6000)],
])("a %s database is a problem over its last good data, until it is restored", async (_, harm) => {
  const { agent, live, expectWhole } = await rig();
  copyFileSync(agent.database, `${agent.database}.bak`);
  harm(agent.database);
  await expect.poll(() => live.all("problems")).toMatchObject([{ scope: "source" }]);
  expect(live.total("messages")).toBe(300);

  copyFileSync(`${agent.database}.bak`, agent.database);
  agent.exec("DELETE FROM claims WHERE id < 10");
  await expectWhole();
  expect([live.total("claims"), live.total("problems")]).toEqual([291, 0]);
});

/** Damages a page that holds some of the oldest claims, and waits until that is a problem. */
async function damagedAmongOldRows() {
  const { agent, live, expectWhole, stop } = await rig();
  agent.exec(messagesSql(301, 2000));
  await expectWhole();
  const good = readFileSync(agent.database);
  const db = openSqlite(agent.database);
  const page = db
    .prepare("SELECT pageno FROM dbstat WHERE name = 'claims' AND pagetype = 'leaf' ORDER BY path")
    .pluck()
    .all()[2];
  db.close();
  writeFileSync(agent.database, Buffer.from(good).fill(0xa5, (page - 1) * 4096, page * 4096));
  const damaged = [{ message: "Unreadable: the database is damaged or cut short." }];
  await expect.poll(() => live.all("problems")).toMatchObject(damaged);
  return { agent, live, expectWhole, stop, good };
}

test("a damaged page among old rows is a problem, until it is restored", async () => {
  const { agent, live, expectWhole, good } = await damagedAmongOldRows();
  expect(live.total("claims")).toBe(2000);

  // The newest rows can still be read, which must not clear the problem.
  const problems = live.all("problems");
  agent.insert("lessons", { title: "Keep a backup" });
  await expect.poll(() => live.total("lessons")).toBe(1);
  expect(live.all("problems")).toMatchObject([{ at: problems[0].at }]);

  writeFileSync(agent.database, good);
  await expectWhole();
});

test("a damaged page stays a problem across a restart, until it is restored", async () => {
  const { agent, live, stop, good } = await damagedAmongOldRows();
  const [{ at }] = live.all("problems");
  stop();
  agent.insert("lessons", { title: "Keep a backup" });

  const restarted = await watching(agent.folder, live.settings);
  await expect.poll(() => restarted.total("lessons")).toBe(1);
  expect(restarted.all("problems")).toMatchObject([{ at }]);
  expect(restarted.all("sources", "type=database")).toMatchObject([{ state: "failing" }]);

  writeFileSync(agent.database, good);
  await expect.poll(() => restarted.all("problems")).toEqual([]);
});

test("a database swapped for another shows the other", async () => {
  const { agent, live, expectWhole } = await rig();
  const other = createAgent(scratchFolder(), "heron");
  other.exec(messagesSql(200, 450));
  renameSync(other.database, agent.database);
  await expectWhole();
  expect(live.total("messages")).toBe(251);
});

test("a database in rollback-journal mode is followed", async () => {
  const { agent, live, expectWhole } = await rig();
  agent.exec("PRAGMA journal_mode = DELETE");
  agent.exec(`${messagesSql(301, 400)} UPDATE epistemic_flags SET resolved = 1 WHERE id = 5`);
  await expectWhole();
  expect(live.total("flags", "resolved=false")).toBe(399);
});

test("a database in a folder that has become read-only is followed", async () => {
  const { agent, live, expectWhole } = await rig();
  const next = createAgent(scratchFolder(), "heron");
  next.exec(messagesSql(1, 330));
  chmodSync(agent.folder, 0o555);
  onTestFinished(() => chmodSync(agent.folder, 0o755));
  writeFileSync(agent.database, readFileSync(next.database));
  await expectWhole();
  expect(live.total("messages")).toBe(330);
});
