import { execFileSync } from "node:child_process";
import { appendFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "@/scripts/find-program.js";
import { messagesSql } from "./messages";
import { rig } from "./rig";

test("a half-written file is a problem, and a message once it is whole", async () => {
  const { agent, live, expectWhole } = await rig();
  const file = agent.write(
    "transport/sessions/tides/from-heron-001.json",
    '{"from": "heron", "subj',
  );
  await expect
    .poll(() => live.all("problems"))
    .toMatchObject([{ message: expect.stringContaining("ends too early") }]);
  appendFileSync(file, 'ect": "Slack water"}');
  await expectWhole();
  expect(live.all("messages", "session=tides")).toMatchObject([{ subject: "Slack water" }]);
});

test.skipIf(!findProgram("git"))("a git checkout rewrites thousands of files", async () => {
  const { agent, live, expectWhole } = await rig();
  const author = ["-c", "user.name=heron", "-c", "user.email=heron@mesh.example"];
  const git = (...args) => execFileSync("git", [...author, ...args], { cwd: agent.folder });
  function commit(branch, from, to) {
    git("checkout", "-qb", branch);
    rmSync(join(agent.folder, "transport"), { recursive: true, force: true });
    for (let n = from; n < to; n++)
      agent.message(`log-${Math.floor(n / 50)}`, `from-heron-${n}.json`, {
        subject: `${branch} ${n}`,
      });
    git("add", "-A", "transport");
    git("commit", "-qm", branch);
  }
  git("init", "-q");
  commit("ebb", 0, 2000);
  commit("flood", 500, 2400);
  await expect.poll(() => live.total("messages", "q=flood")).toBe(1900);

  git("checkout", "-q", "ebb");
  await expectWhole();
  expect([live.total("messages", "q=ebb"), live.total("messages", "q=flood")]).toEqual([2000, 0]);
});

test("a folder that vanishes is followed again when it returns changed", async () => {
  const { agent, live, expectWhole } = await rig();
  const away = `${agent.folder} away`;
  renameSync(agent.folder, away);
  await expect.poll(() => live.total("problems", "scope=source")).toBeGreaterThan(1);
  expect(live.total("messages")).toBe(300);

  renameSync(away, agent.folder);
  agent.exec(messagesSql(301, 305));
  agent.message("tides", "from-heron-001.json");
  await expectWhole();
  expect(live.total("messages")).toBe(306);
});
