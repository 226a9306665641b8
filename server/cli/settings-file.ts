import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { Option } from "commander";
import { stripComments } from "jsonc-parser";
import { isPeer } from "@/lib/agents/place";
import { causeOf } from "@/server/platform/errors";
import { isObject } from "@/server/platform/fields";
import { parseJson, readTextFile } from "@/server/platform/json-file";
import { resolvePath } from "./options";

/**
 * The file's values for each setting, keyed by flag name, in the form that they take after the
 * flag.
 */
export type FileSettings = Map<string, string[]>;

/** `dataDir`, `data-dir` and `DATA_DIR` are one name. */
const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");

export function settingKeyOf(option: Option): string {
  return option.name().replace(/-(.)/g, (_, initial: string) => initial.toUpperCase());
}

/**
 * Reads JSON, with comments. Throws one line for a file that is broken or names an unknown setting.
 */
export function readSettingsFile(file: string, known: Option[]): FileSettings {
  const options = new Map(known.map((option) => [plain(option.name()), option]));
  const settings: FileSettings = new Map();
  const fromFile = (path: string): string =>
    isPeer(path) ? path : resolvePath(path, dirname(file));
  try {
    const { value } = parseJson(stripComments(readTextFile(file, statSync(file).size), " "));
    if (!isObject(value)) throw new Error("it is not a JSON object");
    for (const [key, given] of Object.entries(value)) {
      const option = options.get(plain(key));
      if (!option)
        throw new Error(`${JSON.stringify(key)} is not a setting. See \`compositor serve --help\``);
      if (settings.has(option.name())) throw new Error(`it gives ${settingKeyOf(option)} twice`);
      const texts = textsOf(given, key);
      const isPath = /<(file|folder|paths)>/.test(option.flags);
      settings.set(option.name(), isPath ? texts.map(fromFile) : texts);
    }
  } catch (error) {
    throw new Error(`Cannot use the settings in ${file}: ${causeOf(error)}.`, { cause: error });
  }
  return settings;
}

/** Turns a JSON value into flag values. Null gives none, and an object gives `NAME=VALUE` pairs. */
function textsOf(given: unknown, key: string): string[] {
  const values = isObject(given)
    ? Object.entries(given).map(([name, value]) => `${name}=${textsOf(value, key).join()}`)
    : [given].flat();
  return values.flatMap((value) => {
    if (typeof value === "string") return value.trim() || [];
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    if (value === null) return [];
    throw new Error(`${key} holds a list or an object where a plain value belongs`);
  });
}
