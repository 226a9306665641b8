import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { DEFAULT_TOKENS_PER_CALL } from "@/lib/psychometrics/tokens";
import { startEngine, type View } from "@/server/queries/engine";
import { discover, NO_AGENT } from "@/server/sources/discover";
import { startIngest } from "./all-sources";
import { aliasOption, existingPath, runDirOption, timezoneOption } from "./options";

export interface ReadOnceOptions {
  runDir: string;
  timezone: string;
  alias?: Record<string, string>;
  json?: true;
}

export function withReadOnceOptions(command: Command): Command {
  return command
    .option("--json", "print JSON")
    .addOption(runDirOption())
    .addOption(aliasOption())
    .addOption(timezoneOption());
}

/** Reads the agents once, into an index in a temporary folder, and then calls `query`. */
export async function readOnce<T>(
  given: string[],
  { runDir, timezone, alias: aliases = {} }: ReadOnceOptions,
  query: (view: View, scratch: string) => T | Promise<T>,
): Promise<T> {
  const paths = given.map(existingPath);
  for (const path of paths)
    if (discover(path).length === 0) throw new Error(`${path}: ${NO_AGENT}`);
  const dataDir = mkdtempSync(join(tmpdir(), "compositor-"));
  const clear = (): void => rmSync(dataDir, { recursive: true, force: true });
  // The folder holds private records, so it must not outlive an interruption.
  process.once("exit", clear);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
  const engine = startEngine(
    {
      paths,
      traces: [],
      events: [],
      dataDir,
      runDir,
      timezone,
      aliases,
      build: "once",
      demo: false,
      readOnly: true,
      historyDays: 0,
      psqUrl: null,
      tokensPerCall: DEFAULT_TOKENS_PER_CALL,
    },
    startIngest,
  );
  try {
    await engine.ready;
    return await query(engine.views.full, dataDir);
  } finally {
    engine.stop();
    clear();
  }
}

/**
 * Prints lines with control characters replaced, so that agents' text cannot control the terminal.
 */
export function printLines(lines: string[]): void {
  console.log(lines.map((line) => line.replace(/\p{Cc}/gu, "?")).join("\n"));
}
