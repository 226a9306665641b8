import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { newSigningKey, publicKeyOf } from "@/server/journal/signature";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder } from "@/testing/watching";
import { compositorProgram } from "./program";

/** Runs a command in this process. Returns what it logged, and its exit code. */
async function runCommandLine(...args) {
  const log = vi.spyOn(console, "log").mockReturnValue();
  const error = vi.spyOn(console, "error").mockReturnValue();
  try {
    await compositorProgram().parseAsync(args, { from: "user" });
    const [logged, warned] = [log.mock.calls.join("\n"), error.mock.calls.join("\n")];
    return { logged, warned, exitCode: process.exitCode };
  } finally {
    process.exitCode = undefined;
    log.mockRestore();
    error.mockRestore();
  }
}

test.for([
  ["5", "--subsystem is ignored at level 5. It applies only at level 4."],
  ["4", ""],
])("diagnose says when it ignores a subsystem (level %s)", async ([level, warned]) => {
  const scratch = scratchFolder();
  const { folder } = createAgent(scratch, "heron");
  const args = [folder, "--data-dir", scratch, "--run-dir", scratch, "--level", level];
  expect(await runCommandLine("diagnose", ...args, "--subsystem", "knowledge")).toMatchObject({
    warned,
  });
});

test.for([
  ["BST", expect.stringContaining("BST is taken as Asia/Dhaka.")],
  ["UTC", ""],
  ["Europe/London", ""],
])("a command says how it takes the zone %s only if that is in doubt", async ([zone, warned]) => {
  const scratch = scratchFolder();
  const { folder } = createAgent(scratch, "heron");
  const args = [folder, "--run-dir", scratch, "--timezone", zone];
  expect(await runCommandLine("psychometrics", ...args)).toMatchObject({ warned });
});

test("verify points to the signed part of a request's state, and does not vouch for the rest", async () => {
  const scratch = scratchFolder();
  const [key, file] = [join(scratch, "key.pem"), join(scratch, "state.json")];
  writeFileSync(key, publicKeyOf(newSigningKey()));
  const verify = (value) => {
    writeFileSync(file, JSON.stringify(value));
    return runCommandLine("verify", file, "--key", key, "--data-dir", scratch);
  };
  const answer = { subject: "Approved: Release" };
  const state = { id: "r1", session: "s", paused: false, status: "approved", verdict: "approve" };
  expect([
    await verify({ ...state, reason: null, by: "ana", answer }),
    await verify(answer),
  ]).toMatchObject([
    { logged: expect.stringContaining('only its "answer" is signed'), exitCode: 1 },
    { logged: expect.stringMatching(/^Unsigned/), exitCode: 1 },
  ]);
});

test("sign-in says when a name is new, since its link is then an operator's", async () => {
  const dataDir = scratchFolder();
  const run = (...args) => runCommandLine(...args, "--data-dir", dataDir);
  await run("keys", "add", "vi", "--role", "viewer");
  expect(await run("sign-in", "vi")).toMatchObject({ warned: "" });
  expect(await run("sign-in", "Vi")).toMatchObject({
    warned: 'No key was named "Vi", so that is now a new operator.',
  });
});
