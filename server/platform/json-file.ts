import { readFileSync } from "node:fs";
import { parse, type ParseError } from "jsonc-parser";
import type { Json } from "@/lib/model/base";
import { causeOf } from "./errors";
import { stored } from "./sql";

export const MAX_FILE_BYTES = 8 * 2 ** 20;
const MAX_NESTING = 100;

export interface JsonFile {
  text: string;
  value: Json;
}

/** Reads a JSON file. If the file is not valid JSON, the error's message says why. */
export function readJsonFile(path: string, size: number): JsonFile {
  return parseJson(readTextFile(path, size));
}

export function readTextFile(path: string, size: number, name = "it"): string {
  if (size > MAX_FILE_BYTES)
    throw new Error(`${name} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`);
  return decode(readFileSync(path));
}

/**
 * Parses JSON, and also accepts `NaN`, `Infinity` and `-Infinity`, which Python writes. They become
 * strings, so a field that needs a number gets null and a caveat.
 */
export function parseJson(text: string): JsonFile {
  if (text.trim() === "") throw new Error("it is empty");
  let value: Json;
  try {
    value = stored<Json>(replaceNonFinite(text, (word) => `"${word}"`));
  } catch (error) {
    throw new Error(whyNotJson(replaceNonFinite(text, (word) => "1".repeat(word.length))), {
      cause: error,
    });
  }
  if (nestsDeeperThan(value, MAX_NESTING)) {
    throw new Error(`it nests deeper than ${MAX_NESTING} levels`);
  }
  return { text, value };
}

/** Why one line of a file could not be parsed. It names the column, and the caller names the line. */
export function causeInLine(error: unknown): string {
  return causeOf(error).replace("at line 1, ", "at ");
}

function replaceNonFinite(text: string, replacement: (word: string) => string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|(?:NaN|-?Infinity)(?!\s*:)/g, (token) =>
    token.startsWith('"') ? token : replacement(token),
  );
}

/**
 * Decodes UTF-8, dropping any byte order mark. With `stream`, an incomplete character at the end is
 * dropped too.
 */
export function decode(bytes: Buffer, options?: { stream: boolean }): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, options);
  } catch (error) {
    throw new Error("it is not UTF-8 text", { cause: error });
  }
}

const COMMON_MISTAKES: [RegExp, string][] = [
  [/\0/, "a zero byte, as in text that is not UTF-8,"],
  [/^```/, "a Markdown fence"],
  [/^(\/[/*]|#)/, "a comment"],
  [/^\+/, "a plus sign before a number"],
  [/^['“”‘’]/, "quotes of another sort"],
  [/^[\]}]/, "a closing bracket out of place, as after a trailing comma,"],
];

/** `JSON.parse` does not always say where the fault is, so a second parser is asked. */
function whyNotJson(text: string): string {
  if (/^<{7} /m.test(text)) return "it is not valid JSON: it holds a merge conflict";
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    return `it is not valid JSON, and nests deeper than ${MAX_NESTING} levels`;
  }
  const { offset = 0, length = 0 } = errors[0] ?? {};
  const end = text.trimEnd().length;
  const cutInText = offset + length >= end && text[offset] === '"' && text[end - 1] !== '"';
  if (offset >= end || cutInText) return "it is not valid JSON: it ends too early";
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  const [, mistake = "something unexpected"] =
    COMMON_MISTAKES.find(([sign]) => sign.test(text.slice(offset, offset + 10))) ?? [];
  return `it is not valid JSON: it has ${mistake} at ${place}`;
}

function nestsDeeperThan(value: Json, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}
