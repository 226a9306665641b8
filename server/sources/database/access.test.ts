import {
  chmodSync,
  copyFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AGENT_SCHEMA, createAgent } from "@/testing/agent-folder";
import { holdOpen, inShell, SQLITE_SHELL } from "@/testing/programs";
import { scratchFolder } from "@/testing/watching";
import { accessTo, COPY_LIMIT_BYTES, databaseStateOf } from "./access";

const WRITES = 150;
const lesson = (n) => `INSERT INTO lessons (title) VALUES ('lesson ${n}')`;
/** Two rows in one transaction: a consistent picture has an even count. */
const pair = (n) => `BEGIN; ${lesson(`${n}a`)}; ${lesson(`${n}b`)}; COMMIT`;
const databaseFiles = (folder) => readdirSync(folder).filter((name) => name.startsWith("state"));

async function countLessons(access) {
  try {
    return await access.read((db) => db.prepare("SELECT count(*) FROM lessons").pluck().get());
  } finally {
    access.release();
  }
}

/** Reads without rest while `work` runs, and returns every count that it saw. */
async function readDuring(access, work) {
  const counts: number[] = [];
  const state = { done: false };
  const working = work().finally(() => (state.done = true));
  while (!state.done) {
    counts.push(await countLessons(access));
    await sleep(1);
  }
  await working;
  return counts;
}

describe.skipIf(!SQLITE_SHELL).each([
  ["small enough to copy", COPY_LIMIT_BYTES],
  ["too large to copy", 0],
])("reading a database %s", (_, copyLimit) => {
  function setUp() {
    const agent = createAgent(scratchFolder(), "heron");
    const scratch = scratchFolder();
    return { agent, scratch, access: accessTo(agent.database, scratch, copyLimit) };
  }

  test.each(["wal", "delete"])(
    "fails none of the shell's writes in %s mode, and leaves no file",
    async (mode) => {
      const { agent, scratch, access } = setUp();
      agent.exec(`PRAGMA journal_mode = ${mode}`);
      let complaints = "";
      const counts = await readDuring(access, async () => {
        for (let n = 0; n < WRITES; n++) complaints += await inShell(agent.database, pair(n));
      });

      expect(complaints).toBe("");
      expect(counts.filter((count) => count % 2 !== 0)).toEqual([]);
      expect(counts).toEqual(counts.toSorted((a, b) => a - b));
      expect(await countLessons(access)).toBe(2 * WRITES);
      expect(databaseFiles(agent.folder)).toEqual(["state.db"]);
      expect(readdirSync(scratch)).toEqual([]);
    },
  );

  test("sees what a daemon has in its log, and fails none of the writes beside it", async () => {
    const { agent, access } = setUp();
    const daemon = holdOpen(agent.database);
    await daemon.run(pair("first"));
    expect(await countLessons(access)).toBe(2);

    let complaints = "";
    const counts = await readDuring(access, async () => {
      for (let n = 0; n < WRITES; n++) complaints += await inShell(agent.database, pair(n));
    });
    expect(complaints).toBe("");
    expect(counts.filter((count) => count % 2 !== 0)).toEqual([]);
    expect(await countLessons(access)).toBe(2 * WRITES + 2);

    await daemon.close();
    expect(databaseFiles(agent.folder)).toEqual(["state.db"]);
  });

  test("does not take its own reading of a daemon's log for a change", async () => {
    const { agent, access } = setUp();
    await holdOpen(agent.database).run(lesson(1));
    const before = databaseStateOf(agent.database);
    expect(await countLessons(access)).toBe(1);
    expect(databaseStateOf(agent.database)).toEqual(before);
  });

  test("does not see a transaction that is still open", async () => {
    const { agent, access } = setUp();
    const daemon = holdOpen(agent.database);
    await daemon.run(`${lesson(1)}; BEGIN EXCLUSIVE; ${lesson(2)}`);
    expect(await countLessons(access)).toBe(1);
    await daemon.run("COMMIT");
    expect(await countLessons(access)).toBe(2);
  });

  test.each([
    ["with", false],
    ["without", true],
  ])("reads the log of a crashed writer %s its -shm, and changes no byte", async (_, dropShm) => {
    const { agent, access } = setUp();
    const daemon = holdOpen(agent.database);
    await daemon.run(pair(1));
    await daemon.crash();
    if (dropShm) rmSync(`${agent.database}-shm`);
    const contents = () =>
      databaseFiles(agent.folder).map((name) => [
        name,
        readFileSync(join(agent.folder, name), "hex"),
      ]);
    const before = contents();

    expect(await countLessons(access)).toBe(2);
    expect(contents()).toEqual(before);
    expect(await inShell(agent.database, lesson(3))).toBe("");
  });

  test("lets a plain copy hold the latest write, and a rebuild succeed", async () => {
    const { agent, access } = setUp();
    const backup = join(scratchFolder(), "backup.db");
    const outcomes: unknown[] = [];
    await readDuring(
      { ...access, read: (query) => access.read(query).catch(() => 0) },
      async () => {
        for (let n = 0; n < 20; n++) {
          rmSync(agent.database);
          const complaints = await inShell(agent.database, `${AGENT_SCHEMA} ${pair(n)}`);
          copyFileSync(agent.database, backup);
          outcomes.push([complaints, await countLessons(accessTo(backup, scratchFolder()))]);
        }
      },
    );
    expect(outcomes).toEqual(Array(20).fill(["", 2]));
  });

  test("works in a read-only folder", async () => {
    const { agent, access } = setUp();
    agent.exec(lesson(1));
    chmodSync(agent.database, 0o444);
    chmodSync(agent.folder, 0o555);
    const count = await countLessons(access);
    chmodSync(agent.folder, 0o755);
    expect(count).toBe(1);
    expect(databaseFiles(agent.folder)).toEqual(["state.db"]);
  });
});

test.each([false, true])(
  "refuses a file cut within its last page (copy first: %s)",
  async (copyFirst) => {
    const agent = createAgent(scratchFolder(), "heron");
    truncateSync(agent.database, statSync(agent.database).size - 100);
    const access = accessTo(agent.database, scratchFolder(), COPY_LIMIT_BYTES, copyFirst);
    const reads = [access.read(() => 1), countLessons(access)];
    expect(await Promise.allSettled(reads)).toMatchObject(
      Array(2).fill({ reason: { message: "the database is damaged or cut short" } }),
    );
  },
);

test("reads that share a connection check the file's size once", async () => {
  const access = accessTo(createAgent(scratchFolder(), "heron").database, scratchFolder());
  const prepare = vi.spyOn(Database.prototype, "prepare");
  onTestFinished(() => prepare.mockRestore());
  await Promise.all([access.read(() => 1), access.read(() => 2), countLessons(access)]);
  expect(prepare.mock.calls.filter(([sql]) => sql.includes("page_count"))).toHaveLength(1);
});
