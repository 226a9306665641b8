import { type Node, parseTree } from "jsonc-parser";
import { HiddenText } from "./hidden-kinds";
import { invisibleRunsIn } from "./invisible";

/**
 * Syntax whose content a Markdown viewer leaves out. Regular expressions are used instead of a
 * parser so that the check takes linear time. They also match inside a code block, which errs on
 * the side of a warning.
 */
const MARKUP: [HiddenText, RegExp][] = [
  ["link-target", /\]\(\s{0,100}[^\s)]/],
  ["link-definition", /^[ \t>*+\d.)-]{0,100}\[(?:[^[\]\\]|\\.){1,1000}\]:/m],
  ["html", /<(?:!--|!\[CDATA\[|![A-Z]|\?|(?:script|style|template|details)\b)/i],
  ["html", /<[a-z][a-z\d-]{0,30}\s[^<>]{0,1000}?(?:=[^<>]{0,1000}|hidden\s?\/?)>/i],
  ["dropped-markdown", /^[ \t>*+\d.)-]{0,100}(?:`{3,20}|~{3,20}) ?[^\s`~]{1,100}[ \t]+[^\s`]/m],
];

/** A quick first test: every `MARKUP` pattern, and a table, needs one of these characters. */
const ANY_MARKUP = /[\]<`~|]/;

const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[ \t>|:-]+$/;

/** A table drops the cells of a row that are beyond its number of columns. */
function hasSurplusCells(text: string): boolean {
  if (!text.includes("|")) return false;
  let columns = Infinity;
  return text.split(/\r\n?|\n/).some((line) => {
    const row = line.replace(/^[\s>]*\|?/, "").trimEnd();
    const cells = row.replace(/\|$/, "").split(/(?<!\\)\|/).length;
    if (row === "") columns = Infinity;
    else if (columns === Infinity && DELIMITER_ROW.test(line)) columns = cells;
    return cells > columns;
  });
}

function addFrom(value: unknown, found: Set<HiddenText>): void {
  if (typeof value === "object" && value !== null) {
    if (!Array.isArray(value)) for (const name of Object.keys(value)) addFrom(name, found);
    for (const part of Object.values(value)) addFrom(part, found);
  }
  if (typeof value !== "string") return;
  for (const run of invisibleRunsIn(value)) {
    if (/\p{Bidi_Control}/u.test(run)) found.add("direction");
    if (/\P{Bidi_Control}/u.test(run)) found.add("invisible");
  }
  if (!ANY_MARKUP.test(value)) return;
  for (const [kind, pattern] of MARKUP) if (pattern.test(value)) found.add(kind);
  if (hasSurplusCells(value)) found.add("dropped-markdown");
}

/**
 * Checks the file's own text, since `JSON.parse` keeps only the last of two fields with one name,
 * while an agent that reads the file sees both.
 */
function addFromFile(file: string, node: Node | undefined, found: Set<HiddenText>): void {
  addFrom(node?.value, found);
  const written = new Map<unknown, string>();
  for (const child of node?.children ?? []) {
    addFromFile(file, child, found);
    if (child.type !== "property") continue;
    const name: unknown = child.children?.[0]?.value;
    const field = file.slice(child.offset, child.offset + child.length);
    if ((written.get(name) ?? field) !== field) found.add("repeated-field");
    written.set(name, field);
  }
}

function countFields(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const parts: unknown[] = Object.values(value);
  const own = Array.isArray(value) ? 0 : parts.length;
  return parts.reduce<number>((sum, part) => sum + countFields(part), own);
}

/** Parses a file with the much faster `JSON.parse`. Undefined if that may have lost a field. */
function wholeValueOf(file: string): unknown {
  try {
    const value: unknown = JSON.parse(file);
    return countFields(value) === (file.match(/"\s*:/g)?.length ?? 0) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The ways in which a value hides text from a person but not from an agent. It looks at every
 * string and field name in the value, and in the text of a JSON file if one is given.
 */
export function hiddenTextIn(value: unknown, file: string | null = null): HiddenText[] {
  const found = new Set<HiddenText>();
  addFrom(value, found);
  try {
    const whole = file === null ? null : wholeValueOf(file);
    if (file !== null && whole === undefined) addFromFile(file, parseTree(file), found);
    else addFrom(whole, found);
  } catch (error) {
    // Files with deep nesting are refused earlier, so the nesting that overflowed the stack must be
    // in a field that `JSON.parse` dropped for a later one of the same name.
    if (!(error instanceof RangeError)) throw error;
    found.add("repeated-field");
  }
  return HiddenText.options.filter((kind) => found.has(kind));
}
