import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openSqlite } from "@/server/platform/sqlite";
import { AGENT_SCHEMA, createAgent } from "@/testing/agent-folder";
import { scratchFolder } from "@/testing/watching";
import { databaseWriterProcess } from "./database-writer-process";
import { writeQueue } from "./write-queue";

const message = (filename, more = {}) => ({
  type: "message",
  values: { session_name: "mooring", filename, ...more },
});

test("writes that wait together are one transaction, which one bad write does not undo", async () => {
  // Without a write-ahead log, the file's header counts its transactions.
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `${AGENT_SCHEMA} PRAGMA journal_mode = DELETE;`,
  );
  const transactions = () => readFileSync(agent.database).readUInt32BE(24);
  const before = transactions();
  const write = writeQueue();
  const results = await Promise.allSettled(
    [message("a"), message("b", { turn: null }), message("c")].map((each) =>
      write(agent.database, each),
    ),
  );
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(agent.query("SELECT filename FROM transport_messages ORDER BY 1")).toEqual([
    { filename: "a" },
    { filename: "c" },
  ]);
  expect(transactions() - before).toBe(1);
});

test("the writing process waits for a lock, and meanwhile writes to other databases", async () => {
  const [heron, ibis] = ["heron", "ibis"].map((id) => createAgent(scratchFolder(), id));
  const write = databaseWriterProcess(new URL("../../../dist/database-writer.js", import.meta.url));
  const holder = openSqlite(heron.database).exec("BEGIN IMMEDIATE");
  const waiting = write(heron.database, message("a"));
  expect(await write(ibis.database, message("a"))).toBe("inserted its row");
  holder.close();
  expect(await waiting).toBe("inserted its row");
  await expect(write(`${heron.database}.gone`, message("a"))).rejects.toThrow("does not exist");
});
