import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { z } from "zod";
import { causeOf, pathAndCauseOf } from "./errors";

test.each([
  [Object.assign(new Error("EACCES: open"), { code: "EACCES" }), "permission denied"],
  [{ code: "SQLITE_FULL" }, "the disk is full"],
  [{ code: "SQLITE_IOERR" }, "SQLITE_IOERR"],
  [new Error("it is empty"), "it is empty"],
])("gives the cause of %j in words", (error, cause) => {
  expect(causeOf(error)).toBe(cause);
});

test("a validator's error is put in plain words", () => {
  const { error } = z.object({ result: z.enum(["done", "stale"]) }).safeParse({ result: 1 });
  expect(causeOf(error)).toBe('"result" must be one of: done, stale');
});

test("a system error names its file where nothing else does", async () => {
  const error = await readdir(import.meta.filename).catch((thrown: unknown) => thrown);
  expect(pathAndCauseOf(error)).toBe(
    `${import.meta.filename}: a part of its path is not a folder.`,
  );
  expect(pathAndCauseOf(new Error("Give a key."))).toBe("Give a key.");
});
