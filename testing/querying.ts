import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { root } from "@/scripts/root.js";
import { indexFileIn } from "@/server/index/file";
import type { SqlContext } from "@/server/research/sql/console";
import { queryRunner } from "@/server/research/sql/runner";
import type { Watching } from "./watching";

/** The SQL console of a running engine, with its child process bundled afresh. */
export function querying({ engine, settings }: Watching): SqlContext & { copies: string } {
  // Within the project, or the bundle would not find its packages.
  const cache = join(root, "node_modules", ".cache");
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "query-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, "query.mjs");
  buildSync({
    absWorkingDir: root,
    entryPoints: ["server/research/sql/child/main.ts"],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  const copies = join(settings.dataDir, "copies");
  const run = queryRunner(pathToFileURL(outfile), indexFileIn(settings.dataDir), copies);
  const { reader, ask } = engine.views.full;
  return { run, reader, ask, reviews: [], copies };
}
