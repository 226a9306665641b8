import { execFile } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { root } from "@/scripts/root.js";
import { verifyChain } from "@/server/journal/chain";
import { createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo, rowsFromHuman } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

/** Builds the process that kills itself. The function that runs it resolves to whether it did. */
async function doomed() {
  const home = scratchFolder();
  const outfile = join(home, "doomed.mjs");
  symlinkSync(join(root, "node_modules"), join(home, "node_modules"));
  await build({
    entryPoints: [join(root, "testing/doomed-verdict.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });

  return async (settings, moment, command) => {
    const failure = await new Promise((resolve) =>
      execFile(
        process.execPath,
        [outfile, JSON.stringify(settings), String(moment), command],
        resolve,
      ),
    );
    if (failure !== null) expect(failure).toMatchObject({ signal: "SIGKILL" });
    return failure !== null;
  };
}

test(
  "a kill at any step of a verdict leaves one file and one row after a restart",
  { timeout: 240_000 },
  async () => {
    const runUntil = await doomed();
    const leftBehind = new Set<string>();
    for (let moment = 0, killed = true; killed; moment++) {
      const agent = createAgent(scratchFolder(), "heron");
      ask(agent);
      const { settings, stop } = await watching(agent.folder);
      stop();
      const wakeFile = join(settings.runDir, "sync-wake-heron");
      killed = await runUntil(settings, moment, "verdict");
      const files = Object.keys(messagesSentTo(agent)).map((name) =>
        name.startsWith(".") ? "draft" : "file",
      );
      leftBehind.add(
        [
          ...files,
          ...rowsFromHuman(agent).map(() => "row"),
          ...(existsSync(wakeFile) ? ["wake"] : []),
        ].join(" "),
      );

      const { engine, all, stop: stopAgain } = await watching(agent.folder, settings);
      const { commands } = servicesOn(engine);
      await expect.poll(() => all("deliveries")).toMatchObject([{ state: "done" }]);
      expect(Object.keys(messagesSentTo(agent))).toEqual(["from-human-001.json"]);
      expect(rowsFromHuman(agent)).toHaveLength(1);
      expect(existsSync(wakeFile)).toBe(true);
      expect(all("approvals")).toMatchObject([{ status: "approved" }]);
      expect(verifyChain(engine.journal.links())).toMatchObject({ intact: true, entries: 2 });
      commands.stop();
      stopAgain();
    }
    expect([...leftBehind]).toEqual([
      "",
      "draft",
      "draft file",
      "file",
      "file row",
      "file row wake",
    ]);
  },
);

test.each(["batch", "triage"])(
  "a kill at any step of a %s leaves it whole or absent",
  { timeout: 480_000 },
  async (command) => {
    const runUntil = await doomed();
    const outcomes = new Set();
    for (let moment = 0, killed = true; killed; moment++) {
      const agent = createAgent(scratchFolder(), "heron");
      for (const number of [1, 2]) {
        ask(agent, number, { epistemic_flags: ["By eye"] });
        agent.insert("epistemic_flags", {
          source: `from-heron-00${number}.json`,
          flag_text: "By eye",
        });
      }
      const { settings, stop } = await watching(agent.folder);
      stop();
      killed = await runUntil(settings, moment, command);

      const { engine, total, stop: stopAgain } = await watching(agent.folder, settings);
      const { commands } = servicesOn(engine);
      await expect.poll(() => total("deliveries") - total("deliveries", "state=done")).toBe(0);
      const counts =
        command === "batch"
          ? [
              total("approvals", "status=approved"),
              rowsFromHuman(agent).length,
              Object.keys(messagesSentTo(agent)).length,
            ]
          : [
              total("flags", "resolved=true"),
              agent.query("SELECT 1 FROM epistemic_flags WHERE resolved").length,
            ];
      outcomes.add([...new Set(counts)].join());
      expect(verifyChain(engine.journal.links())).toMatchObject({ intact: true });
      commands.stop();
      stopAgain();
    }
    expect([...outcomes]).toEqual(["0", "2"]);
  },
);
