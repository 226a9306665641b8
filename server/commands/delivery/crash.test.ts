import { execFile } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { root } from "@/scripts/root.js";
import { verifyChain } from "@/server/journal/chain";
import { createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo, rowsFromHuman } from "@/testing/asking";
import { runningOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

test(
  "a kill at any step of a verdict leaves one file and one row after a restart",
  { timeout: 240_000 },
  async () => {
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

    const leftBehind = new Set<string>();
    for (let moment = 0, killed = true; killed; moment++) {
      const agent = createAgent(scratchFolder(), "heron");
      ask(agent);
      const { settings, stop } = await watching(agent.folder);
      stop();
      const wakeFile = join(settings.runDir, "sync-wake-heron");
      const failure = await new Promise((resolve) =>
        execFile(process.execPath, [outfile, JSON.stringify(settings), String(moment)], resolve),
      );
      killed = failure !== null;
      if (killed) expect(failure).toMatchObject({ signal: "SIGKILL" });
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
      const { commands } = runningOn(engine);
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
