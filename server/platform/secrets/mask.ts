import { cutTo } from "@/lib/text/cut";
import { MASK } from "@/lib/text/mask";
import { stored } from "@/server/platform/sql";
import { isPlaceholder, type TextRange, SECRET_FIELD, secretRangesIn } from "./rules";

/** Text is masked this far past where it is cut, so that the cut never leaves half a secret. */
const MASKED_BEYOND = 4000;

/** The text with each secret replaced by a mask. Masking it again changes nothing. */
export function maskSecrets(text: string): string {
  return isJsonDocument(text) ? maskJson(text) : maskRanges(text);
}

export function maskedStart(text: string, length: number): string {
  return cutTo(maskSecrets(text.slice(0, length + MASKED_BEYOND)), length);
}

/** Masks the value of a field. A field's name, such as `api_key`, can be what gives it away. */
function maskField(name: string, value: string): string {
  if (SECRET_FIELD.test(name) && /^\S+$/.test(value) && !isPlaceholder(value)) return MASK;
  const masked = maskSecrets(value);
  if (!/(?:secret|token|key)$/i.test(name)) return masked;
  const named = maskRanges(`${name}=${masked}`);
  if (named.startsWith(`${name}=`)) return named.slice(name.length + 1);
  return maskRanges(name) === name ? MASK : masked;
}

/** Masks text from SQLite, which may be stored as a blob. Other values are returned unchanged. */
export function maskCell(column: string, value: unknown): unknown {
  if (typeof value === "string") return maskField(column, value);
  if (!Buffer.isBuffer(value)) return value;
  const text = value.toString("latin1");
  const masked = maskField(column, text);
  return masked === text ? value : Buffer.from(masked, "latin1");
}

/**
 * Masks each string of valid JSON separately, so that escapes cannot hide a secret and the layout
 * is kept.
 */
export function maskJson(json: string): string {
  let result = "";
  let done = 0;
  let previous = "";
  for (const [start, end] of stringsIn(json)) {
    const between = json.slice(done, start);
    const literal = json.slice(start, end);
    const value = stored<string>(literal);
    const masked = between.trim() === ":" ? maskField(previous, value) : maskSecrets(value);
    result += between + (masked === value ? literal : JSON.stringify(masked));
    done = end;
    previous = value;
  }
  return result + json.slice(done);
}

/**
 * Finds the string literals. A regular expression would overflow the stack on millions of escapes.
 */
function* stringsIn(json: string): Generator<TextRange> {
  for (let start = json.indexOf('"'); start !== -1;) {
    let end = start + 1;
    while (end < json.length && json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
    yield [start, end + 1];
    start = json.indexOf('"', end + 1);
  }
}

function isJsonDocument(text: string): boolean {
  if (!/^\s*(?:\{\s*"|\[\s*["[{])/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function maskRanges(text: string): string {
  let masked = "";
  let done = 0;
  for (const [start, end] of secretRangesIn(text).sort(([a], [b]) => a - b)) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
