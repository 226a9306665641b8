import { findOrInstallBrowser } from "./browser.js";
import { buildPages } from "./build-pages.js";
import { buildServer } from "./build-server.js";
import { corpusDir, hasCorpus } from "./corpus.js";
import { install } from "./install.js";
import { exitWith, report } from "./report.js";
import { runTool } from "./run.js";
import { installTestPrograms } from "./test-programs.js";

try {
  await install();
  const missing = installTestPrograms();
  if (missing.length > 0 && process.env.CI === "true") {
    throw new Error(`CI may not skip the tests that need ${missing.join(" and ")}. Install that.`);
  }

  report("Linting.");
  runTool("eslint", ["--max-warnings=0", "."], { output: "stdout" });
  runTool("prettier", ["--check", "."], { output: "stdout" });

  report("Looking for dead code.");
  runTool("knip", ["--no-progress"], { output: "stdout" });

  report("Checking types.");
  runTool("tsc", ["-p", "tsconfig.source.json"], { output: "stdout" });

  await buildServer();
  await buildPages();

  report("Running the unit tests.");
  runTool("vitest", ["run"], { output: "stdout" });

  const browser = await findOrInstallBrowser();
  report(`Running the browser tests in ${browser}.`);
  runTool("playwright", ["test"], { output: "stdout", env: { COMPOSITOR_BROWSER: browser } });

  for (const name of missing) report(`Skipped the tests that need ${name}: it is not installed.`);
  if (!hasCorpus) report(`Skipped the corpus tests: there is no ${corpusDir}.`);
  report("Passed.");
} catch (error) {
  exitWith(error);
}
