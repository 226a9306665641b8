import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { contentHash } from "./content-hash.js";
import { matchesLockfile } from "./lockfile.js";
import { unlessStamped } from "./stamp.js";

let base: string;

beforeEach(() => {
  base = mkdtempSync(path.join(tmpdir(), "compositor-scripts-"));
  return () => rmSync(base, { recursive: true });
});

function write(file: string, content: unknown) {
  mkdirSync(path.dirname(path.join(base, file)), { recursive: true });
  writeFileSync(path.join(base, file), JSON.stringify(content));
}

describe("a step's key", () => {
  it("follows contents and names, but not tests", () => {
    write("lib/deep/a.ts", 1);
    const first = contentHash(base, ["lib", "absent"]);
    write("lib/deep/a.test.ts", 1);
    expect(contentHash(base, ["lib"])).toBe(first);

    write("lib/deep/a.ts", 2);
    const edited = contentHash(base, ["lib"]);
    renameSync(path.join(base, "lib/deep/a.ts"), path.join(base, "lib/b.ts"));
    expect(new Set([first, edited, contentHash(base, ["lib"])]).size).toBe(3);
  });
});

describe("a stamped step", () => {
  const step = (key: string) => ({
    key,
    stamp: path.join(base, "stamp"),
    outputs: [path.join(base, "output")],
  });

  it("runs again only when its key changes or an output is gone", async () => {
    const work = vi.fn(() => write("output", 1));
    await unlessStamped(step("a"), work);
    await unlessStamped(step("a"), work);
    expect(work).toHaveBeenCalledTimes(1);

    await unlessStamped(step("b"), work);
    rmSync(path.join(base, "output"));
    await unlessStamped(step("b"), work);
    expect(work).toHaveBeenCalledTimes(3);
  });

  it("forgets its last success when it fails", async () => {
    const work = vi.fn(() => write("output", 1));
    await unlessStamped(step("a"), work);
    await expect(unlessStamped(step("b"), () => Promise.reject(new Error("no")))).rejects.toThrow();
    await unlessStamped(step("a"), work);
    expect(work).toHaveBeenCalledTimes(2);
  });
});

describe("the installed packages", () => {
  const packages = {
    "": { version: "0.1.0" },
    "node_modules/a": { version: "1.0.0" },
    "node_modules/a-for-windows": { version: "1.0.0", optional: true },
  };

  it.each([
    ["match without another platform's packages", { "node_modules/a": { version: "1.0.0" } }, true],
    ["do not match at another version", { "node_modules/a": { version: "0.9.0" } }, false],
    ["do not match when one is missing", {}, false],
    ["do not match after an interrupted install", undefined, false],
  ])("%s", (_, installed, expected) => {
    write("package-lock.json", { packages });
    if (installed) write("node_modules/.package-lock.json", { packages: installed });
    expect(matchesLockfile(base)).toBe(expected);
  });
});
