import { chmodSync, rmSync } from "node:fs";
import path from "node:path";
import { contentHash } from "./content-hash.js";
import { report } from "./report.js";
import { root } from "./root.js";
import { unlessStamped } from "./stamp.js";

/** @typedef {{ entry: string, output: string, executable?: boolean }} Bundle */

/** @type {Bundle[]} */
const BUNDLES = [
  { entry: "server/cli/main.ts", output: "dist/cli.js", executable: true },
  { entry: "server/cli/ingest-worker.ts", output: "dist/worker.js" },
  { entry: "server/queries/threads/main.ts", output: "dist/query-worker.js" },
  { entry: "server/commands/delivery/database-writer-main.ts", output: "dist/database-writer.js" },
  { entry: "demo/main.ts", output: "dist/demo.js" },
  { entry: "server/research/sql/child/main.ts", output: "dist/query.js" },
  { entry: "server/research/diagnostics/main.ts", output: "dist/inspect.js" },
];

const HOOK = { entry: "hook/main.ts", output: "dist/hook.cjs" };

const INPUTS = [
  "demo",
  "hook",
  "lib",
  "server",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "scripts/build-server.js",
];

/** @returns {Promise<void>} */
export async function buildServer() {
  const step = {
    stamp: path.join(root, "dist", ".stamp"),
    key: contentHash(root, INPUTS),
    outputs: [...BUNDLES, HOOK].map(({ output }) => path.join(root, output)),
  };
  await unlessStamped(step, async () => {
    report("Building the server.");
    // Imported late: this file is loaded before anything is installed.
    const esbuild = await import("esbuild");
    rmSync(path.join(root, "dist"), { recursive: true, force: true });
    try {
      for (const { entry, output, executable } of BUNDLES) {
        await esbuild.build({
          absWorkingDir: root,
          entryPoints: [{ in: entry, out: path.parse(output).name }],
          outdir: "dist",
          // Splitting keeps dynamic imports, such as the NATS and MCP clients, from loading early.
          splitting: true,
          chunkNames: `${path.parse(output).name}-[hash]`,
          bundle: true,
          format: "esm",
          platform: "node",
          target: "node20",
          packages: "external",
          sourcemap: true,
          banner: executable ? { js: "#!/usr/bin/env node" } : {},
        });
        if (executable) chmodSync(path.join(root, output), 0o755);
      }
      // The hook is copied into agents' folders, so it is one file. CommonJS starts sooner.
      await esbuild.build({
        absWorkingDir: root,
        entryPoints: [HOOK.entry],
        outfile: HOOK.output,
        bundle: true,
        minify: true,
        format: "cjs",
        platform: "node",
        target: "node20",
        supported: { "dynamic-import": false },
      });
    } finally {
      // Otherwise esbuild's child process would live as long as the server that starts next.
      await esbuild.stop();
    }
  });
}
