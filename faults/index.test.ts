import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { expect, test } from "vitest";
import { indexFileIn } from "@/server/index/file";
import { openSqlite } from "@/server/platform/sqlite";
import { servicesOn, serving, view } from "@/testing/serving";
import { messagesSql } from "./messages";
import { rig } from "./rig";

/** Overwrites all but the schema, and commits something, so that no connection trusts its cache. */
function damage(file) {
  const db = openSqlite(file);
  db.pragma("wal_checkpoint(TRUNCATE)");
  db.exec("UPDATE meta SET signature = signature || ' '");
  const pageSize = db.pragma("page_size", { simple: true }) as number;
  const pages = db
    .prepare("SELECT pageno FROM dbstat WHERE name IN ('messages', 'facts')")
    .pluck()
    .all() as number[];
  db.close();
  const descriptor = openSync(file, "r+");
  for (const page of pages)
    writeSync(descriptor, Buffer.alloc(pageSize, 0xa5), 0, pageSize, (page - 1) * pageSize);
  closeSync(descriptor);
}

test.each(["a query", "the writer"])("a damaged index that %s meets is rebuilt", async (who) => {
  const { agent, live, expectWhole } = await rig();
  const viewer = view(`${await serving(servicesOn(live.engine))}/api/v1/events`);
  await expect.poll(() => viewer.events.length).toBeGreaterThan(1);
  const file = indexFileIn(live.settings.dataDir);
  const { birthtimeMs } = statSync(file);

  damage(file);
  if (who === "a query") expect(() => live.all("messages")).toThrow(/being built again/);
  else agent.exec(messagesSql(301, 310));

  await expect.poll(() => viewer.events.map(({ type }) => type)).toContain("reset");
  await expect.poll(() => live.summary().mesh).toMatchObject({ ready: true, stalled: null });
  expect(statSync(file).birthtimeMs).not.toBe(birthtimeMs);
  await expectWhole();
  expect(live.total("audit")).toBeGreaterThan(0);
});
