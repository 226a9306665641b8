import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command, Option } from "commander";
import envPaths from "env-paths";
import { causeOf } from "@/server/platform/errors";
import { resolvePath, setting } from "./options";
import { type FileSettings, settingKeyOf, readSettingsFile } from "./settings-file";

const USUAL_FILE = join(envPaths("compositor", { suffix: "" }).config, "settings.json");

export function commandsOf(command: Command): Command[] {
  return [command, ...command.commands.flatMap(commandsOf)];
}

const settingsOf = ({ options }: Command): Option[] =>
  options.filter((option) => option.envVar !== undefined && option.name() !== "settings");

/**
 * Lets every setting come from its flag, else its variable, else the settings file, else its
 * default.
 */
export function withSettingsFile(program: Command): Command {
  const known = commandsOf(program).flatMap(settingsOf);
  for (const command of commandsOf(program).filter((each) => settingsOf(each).length > 0)) {
    const about = `a JSON file of settings; "" for none (default: ${USUAL_FILE}, if it exists)`;
    command.addOption(setting("--settings <file>", about));
  }

  return program.hook("preAction", (_, command) => {
    if (settingsOf(command).length === 0) return;
    const { settings: file = existsSync(USUAL_FILE) ? USUAL_FILE : "" } = command.opts<{
      settings?: string;
    }>();
    const given: FileSettings =
      file === "" ? new Map<string, string[]>() : readSettingsFile(resolvePath(file), known);
    const where = (option: Option): string => `${settingKeyOf(option)} in ${resolvePath(file)}`;

    // Validate every setting, so that a mistake in the file is reported whichever command is run.
    for (const option of known) valueOf(option, given.get(option.name()) ?? [], where(option));
    for (const option of settingsOf(command)) {
      const name = option.attributeName();
      const variable = option.envVar ?? "";
      const source = command.getOptionValueSource(name);
      // An empty path would otherwise mean the working folder, and an empty host every address.
      if (source === "env" && process.env[variable] === "")
        command.setOptionValue(name, option.defaultValue);
      // Commander turns a switch on if its variable is set at all, even to `false`.
      if (source === "env" && isSwitch(option))
        command.setOptionValue(name, valueOf(option, [process.env[variable] || "off"], variable));
      if (source === "cli" || source === "env") continue;
      const value = valueOf(option, given.get(option.name()) ?? [], where(option));
      if (value !== undefined) command.setOptionValueWithSource(name, value, "config");
    }
  });
}

const isSwitch = (option: Option): boolean => !option.required && !option.optional;

/**
 * Parses values with the flag's own parser, so that flags, variables and the file accept the same.
 */
function valueOf(option: Option, texts: string[], where: string): unknown {
  try {
    const value = texts.reduce<unknown>((earlier, text) => {
      if (isSwitch(option)) return truthOf(text) !== option.negate;
      return option.parseArg ? option.parseArg(text, earlier) : text;
    }, undefined);
    if (texts.length > 1 && typeof value !== "object") throw new Error("Give one value.");
    return value;
  } catch (error) {
    throw new Error(`${where} is invalid. ${causeOf(error)}`, { cause: error });
  }
}

function truthOf(text: string): boolean {
  if (/^(1|true|yes|on)$/i.test(text)) return true;
  if (/^(0|false|no|off)$/i.test(text)) return false;
  throw new Error("Use true or false.");
}
