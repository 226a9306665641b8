import { buildPages } from "./build-pages.js";
import { buildServer } from "./build-server.js";
import { checkNodeCanBuild } from "./node-version.js";
import { exitWith } from "./report.js";

const only = process.argv[2];

try {
  checkNodeCanBuild();
  if (only !== undefined && only !== "server" && only !== "pages") {
    throw new Error("Usage: node scripts/build.js [server|pages]");
  }
  if (only !== "pages") await buildServer();
  if (only !== "server") await buildPages();
} catch (error) {
  exitWith(error);
}
