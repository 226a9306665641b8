import { expect, onTestFinished, test } from "vitest";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { scratchFolder } from "@/testing/watching";
import { indexFileIn, prepareIndex } from "./file";
import { wordQueue } from "./word-queue";

test("long texts are written before the flush, and can still be replaced", () => {
  const file = indexFileIn(scratchFolder());
  prepareIndex(file, []);
  const sql = sqlOn(openSqlite(file));
  onTestFinished(sql.close);
  const found = (word) => sql.rows(`SELECT rowid FROM "messages:words"(?)`, word).flat();

  const words = wordQueue(sql);
  words.add("messages", 1, ["ebb", null, null, null]);
  expect(found("ebb")).toEqual([]);
  words.add("messages", 2, ["ebb", " ".repeat(10_000_000), null, null]);
  expect(found("ebb")).toEqual([1, 2]);

  words.remove("messages", 1);
  words.add("messages", 1, ["flood", null, null, null]);
  words.flush();
  expect([found("ebb"), found("flood")]).toEqual([[2], [1]]);
});
