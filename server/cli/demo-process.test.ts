import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/testing/watching";
import { clearDemoFolder } from "./demo-process";

test("the demo empties its own folder, and refuses anyone else's", () => {
  const [own, other] = [scratchFolder(), scratchFolder()];
  clearDemoFolder(own);
  for (const folder of [own, other]) writeFileSync(join(folder, "journal.db"), "");

  clearDemoFolder(own);
  expect(() => clearDemoFolder(other)).toThrow("holds other files");
  expect([readdirSync(own), readdirSync(other)]).toEqual([["this-is-the-demo"], ["journal.db"]]);
});
