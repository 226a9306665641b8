import { expect, test, vi } from "vitest";
import { messagesSql } from "./messages";
import { rig } from "./rig";

// Really using up the system's watchers would break whatever else runs on it.
const system = vi.hoisted(() => ({ exhausted: true }));
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  function watch(...args) {
    if (system.exhausted) throw Object.assign(new Error("no watchers"), { code: "ENOSPC" });
    return fs.watch(...args);
  }
  return { ...fs, watch };
});

test("with no file watchers left it says so, and follows by polling", async () => {
  const { agent, live, expectWhole } = await rig();
  expect(live.all("problems")).toMatchObject([
    { message: expect.stringContaining("no file watchers left") },
  ]);
  agent.exec(messagesSql(301, 305));
  agent.message("tides", "from-heron-001.json");
  await expect.poll(() => live.total("messages")).toBe(306);

  system.exhausted = false;
  await expectWhole();
});
