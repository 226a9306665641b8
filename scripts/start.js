import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildPages } from "./build-pages.js";
import { buildServer } from "./build-server.js";
import { stopWithParent } from "./follow-parent.js";
import { install } from "./install.js";
import { exitWith } from "./report.js";
import { root } from "./root.js";

if (process.env.npm_lifecycle_event === "start") stopWithParent();

try {
  await install();
  await buildServer();
  await buildPages();
} catch (error) {
  exitWith(error);
}

// npm runs scripts in the package's folder, but a relative PATH means where the user typed it.
process.chdir(process.env.INIT_CWD ?? process.cwd());

const cli = path.join(root, "dist", "cli.js");
process.argv[1] = cli;
await import(pathToFileURL(cli).href);
