import { createHash } from "node:crypto";
import type { Json } from "@/lib/model/base";
import { isObject } from "./fields";
import { stored } from "./sql";

interface Dialect {
  escaped: RegExp;
  number: (written: string) => string;
}

const PYTHON: Dialect = {
  escaped: /[\u007f-\uffff]/g,
  number: (written) => (/^-?\d+$/.test(written) ? written : pythonFloat(Number(written))),
};

const GO: Dialect = {
  escaped: /[<>&\u2028\u2029]/g,
  number: (written) => String(Number(written)),
};

/**
 * Returns every content id that the mesh's tools could give a message. An id is the SHA-256 of the
 * message's JSON with sorted keys and no spaces, which Python and Go write differently. An id
 * inside a file leaves out `message_cid`, but an id in a database row sometimes includes it. The
 * first id returned is Python's, without `message_cid`.
 */
export function contentIds(text: string): [string, ...string[]] {
  const whole = parseKeepingNumbers(text);
  const bare = without(whole, "message_cid");
  const spellings = (bare === whole ? [bare] : [bare, whole])
    .map(sortedJson)
    .flatMap((json) => [PYTHON, GO].map((dialect) => inDialect(json, dialect)));
  const [python = "", ...others] = [...new Set(spellings)].map(sha256);
  return [python, ...others];
}

/**
 * Returns the JSON as Python's tools write it for hashing, without the top-level `leftOut` fields.
 */
export function canonicalJson(text: string, ...leftOut: string[]): string {
  return inDialect(sortedJson(leftOut.reduce(without, parseKeepingNumbers(text))), PYTHON);
}

/**
 * Parses JSON but keeps each number as it was written, since `JSON.parse` cannot tell `1.0` from
 * `1`. Numbers become strings with the prefix `n`, and real strings get the prefix `s`.
 */
function parseKeepingNumbers(text: string): Json {
  const tagged = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN|-?Infinity/g, (token) =>
    token.startsWith('"') ? `"s${token.slice(1)}` : `"n${token}"`,
  );
  return stored<Json>(tagged);
}

function without(tagged: Json, field: string): Json {
  if (!isObject(tagged) || !(`s${field}` in tagged)) return tagged;
  return Object.fromEntries(Object.entries(tagged).filter(([key]) => key !== `s${field}`));
}

/**
 * Writes JSON with sorted keys. Each number is put between tabs, which JSON never contains
 * unescaped, so that `inDialect` can find and format it.
 */
function sortedJson(tagged: Json): string {
  if (typeof tagged === "string") {
    return tagged.startsWith("n") ? `\t${tagged.slice(1)}\t` : JSON.stringify(tagged.slice(1));
  }
  if (typeof tagged !== "object" || tagged === null) return String(tagged);
  if (Array.isArray(tagged)) return `[${tagged.map(sortedJson).join()}]`;
  const members = Object.entries(tagged)
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([key, value]) => `${sortedJson(key)}:${sortedJson(value)}`);
  return `{${members.join()}}`;
}

function inDialect(json: string, dialect: Dialect): string {
  return json
    .replace(/\t([^\t]+)\t/g, (_, written: string) => dialect.number(written))
    .replace(dialect.escaped, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function byCodePoint(a: string, b: string): number {
  if (/[\ud800-\udfff]/.test(a + b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : 1;
}

function pythonFloat(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) {
    return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  }
  return Object.is(value, -0) ? "-0.0" : Number.isInteger(value) ? `${value}.0` : String(value);
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
