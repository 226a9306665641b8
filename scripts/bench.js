import path from "node:path";
import { buildPages } from "./build-pages.js";
import { buildServer } from "./build-server.js";
import { UNPACKED } from "./find-program.js";
import { install } from "./install.js";
import { exitWith } from "./report.js";
import { root } from "./root.js";
import { run } from "./run.js";

// The bundle goes in `node_modules`, where it finds its packages, since `dist` is published.
const outdir = path.join(root, "node_modules", ".cache", "compositor-bench");

try {
  await install();
  await buildServer();
  await buildPages();
  const esbuild = await import("esbuild");
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: ["bench/main.ts", "bench/bare-broadcaster.ts", "bench/agent-files.ts"],
    outdir,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  await esbuild.stop();
  // The bundle cannot work out where `npm test` has unpacked nats-server.
  const PATH = [process.env.PATH, path.join(UNPACKED, "usr", "sbin")].join(path.delimiter);
  run(process.execPath, [path.join(outdir, "main.js"), ...process.argv.slice(2)], {
    output: "stdout",
    env: { PATH },
  });
} catch (error) {
  exitWith(error);
}
