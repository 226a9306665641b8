import type { Moment } from "@/lib/time/moment";
import { jsonWithInfinity } from "./json-text";
import { parseMoment } from "./parse-moment";
import { maskJson } from "./secrets/mask";

/**
 * Reads typed values from a row or a JSON object. Each reader takes the field's possible names, and
 * uses the first that has a value. Give names in lower case, with dots for nested fields; they
 * match keys in any case. A value of the wrong type gives null and adds a caveat.
 */
export interface Fields {
  raw: (...names: string[]) => unknown;
  text: (...names: string[]) => string | null;
  number: (...names: string[]) => number | null;
  /** A whole number that is 0 or more. */
  count: (...names: string[]) => number | null;
  /** A number from 0 to 1, which may be written as `85%` or `0,85`. */
  fraction: (...names: string[]) => number | null;
  flag: (...names: string[]) => boolean | null;
  moment: (...names: string[]) => Moment | null;
  /** Reads a list. A single value is read as a list of one. */
  list: (...names: string[]) => unknown[];
  /** Returns a reader for another object, with the same time zone and its own list of caveats. */
  of: (value: unknown) => Fields;
  caveats: string[];
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Returns the start of a value, to quote in a caveat. Secrets are masked before the text is cut,
 * since half a secret would not be recognised.
 */
export function quoted(value: unknown): string {
  return maskJson(jsonWithInfinity(value)).slice(0, 80);
}

export function fieldsOf(source: unknown, timezone: string): Fields {
  const caveats: string[] = [];

  function find(names: string[]): { name: string; value: unknown } | null {
    for (const name of names) {
      const found = name.includes(".")
        ? name.split(".").reduce(member, source)
        : member(source, name);
      if (found === undefined || found === null) continue;
      const value = found instanceof Buffer ? found.toString() : found;
      if (!isText(value) || value.trim()) return { name, value };
    }
    return null;
  }

  function reader<T>(sort: string, read: (value: unknown) => T | null) {
    return (...names: string[]): T | null => {
      const found = find(names);
      const value = found ? read(found.value) : null;
      if (found && value === null) {
        caveats.push(`${found.name} is not ${sort}: ${quoted(found.value)}`);
      }
      return value;
    };
  }

  return {
    raw: (...names) => find(names)?.value ?? null,
    text: reader("text", (value) => (isScalar(value) ? String(value).trim() : null)),
    number: reader("a number", toNumber),
    count: reader("a count", (value) => {
      const number = toNumber(value);
      return number !== null && Number.isInteger(number) && number >= 0 ? number : null;
    }),
    fraction: reader("a number from 0 to 1", (value) => {
      const number = toNumber(isText(value) ? withDecimalPoint(value.trim()) : value);
      return number !== null && number >= 0 && number <= 1 ? number : null;
    }),
    flag: reader("true or false", (value) =>
      isScalar(value) ? (TRUTHS.get(String(value).trim().toLowerCase()) ?? null) : null,
    ),
    moment: reader("a time that can be read", (value) =>
      isScalar(value) ? parseMoment(String(value), timezone) : null,
    ),
    list: (...names) => [find(names)?.value ?? null].flat().filter((item) => item !== null),
    of: (value) => fieldsOf(value, timezone),
    caveats,
  };
}

const TRUTHS = new Map([
  ...["1", "true", "t", "yes", "y"].map((word) => [word, true] as const),
  ...["0", "false", "f", "no", "n"].map((word) => [word, false] as const),
]);

function member(parent: unknown, name: string): unknown {
  if (!isObject(parent)) return undefined;
  if (Object.hasOwn(parent, name)) return parent[name];
  for (const key in parent)
    if (key.length === name.length && key.toLowerCase() === name) return parent[key];
  return undefined;
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function isScalar(value: unknown): value is string | number | boolean {
  return isText(value) || typeof value === "number" || typeof value === "boolean";
}

/** A bare `85` could be on any scale, and `1,000` could be a thousand, so neither is converted. */
function withDecimalPoint(written: string): string {
  const percentage = /^(\d+(?:[.,]\d+)?)\s?%$/.exec(written)?.[1];
  if (percentage !== undefined) return `${percentage.replace(",", ".")}e-2`;
  return /^(0,\d+|1,00?)$/.test(written) ? written.replace(",", ".") : written;
}

function toNumber(value: unknown): number | null {
  const decimal = isText(value) && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value.trim());
  const number = decimal ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : null;
}
