import type { Command } from "commander";
import { diagnoseCommand } from "./diagnose";
import { evalCommand } from "./eval";
import { psychometricsCommand } from "./psychometrics";

/** The commands that read, report and exit, with no server. */
export function checkCommands(): Command[] {
  return [evalCommand(), psychometricsCommand(), diagnoseCommand()];
}
