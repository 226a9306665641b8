import path from "node:path";
import { contentHash } from "./content-hash.js";
import { report } from "./report.js";
import { root } from "./root.js";
import { runTool } from "./run.js";
import { unlessStamped } from "./stamp.js";

const INPUTS = [
  "app",
  "components",
  "lib",
  "public",
  "server",
  "instrumentation-client.ts",
  "next.config.ts",
  "postcss.config.js",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "tsconfig.next.json",
  "scripts/build-pages.js",
];

/** @returns {Promise<void>} */
export async function buildPages() {
  const output = path.join(root, process.env.COMPOSITOR_NEXT_DIR ?? ".next");
  const step = {
    // The stamp is inside the output folder, so that a `next build` run by hand clears it.
    stamp: path.join(output, ".stamp"),
    key: contentHash(root, INPUTS),
    outputs: [path.join(output, "BUILD_ID")],
  };
  await unlessStamped(step, () => {
    report("Building the pages.");
    runTool("next", ["build"], { env: { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" } });
  });
}
