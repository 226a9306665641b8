import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "@/testing/watching";
import { createAtomically, insideFolder } from "./safe-files";

// What Linux answers for an owner or a group that a rootless container does not map.
vi.mock("node:fs", async (original) => ({
  ...(await original()),
  fchownSync() {
    throw Object.assign(new Error("invalid argument"), { code: "EINVAL" });
  },
}));

test("a message is written although its folder's group is unknown in this container", () => {
  const root = scratchFolder();
  insideFolder(root, ["new"], (folder) =>
    createAtomically(join(folder, "message.json"), join(folder, "draft"), "{}"),
  );
  expect(readFileSync(join(root, "new/message.json"), "utf8")).toBe("{}");
});
