import type { Command } from "commander";
import { evalCommand } from "./eval";

/** The commands that read, report and exit, with no server and no data directory. */
export function checkCommands(): Command[] {
  return [evalCommand()];
}
