import { expect, test } from "vitest";
import { causeOf } from "./failure";

test.each([
  [Object.assign(new Error("EACCES: open"), { code: "EACCES" }), "permission denied"],
  [{ code: "SQLITE_FULL" }, "the disk is full"],
  [{ code: "SQLITE_IOERR" }, "SQLITE_IOERR"],
  [new Error("it is empty"), "it is empty"],
])("gives the cause of %j in words", (error, cause) => {
  expect(causeOf(error)).toBe(cause);
});
