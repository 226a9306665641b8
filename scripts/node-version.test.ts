import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test.each(["build.js", "start.js"])("%s names the Node that it needs to build", (script) => {
  // The flag makes this Node lack what the older ones lack. Neither script would accept "--wrong".
  const args = ["--no-experimental-require-module", join(import.meta.dirname, script), "--wrong"];
  expect(spawnSync(process.execPath, args, { encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Building needs Node 20.19, or 22.12 or newer"),
  });
});
