import { type Node, parseTree } from "jsonc-parser";
import { HiddenText } from "@/lib/model/base";
import { invisibleRunsIn } from "./invisible";

/**
 * Syntax whose content a Markdown viewer leaves out. These are patterns, and not a parser, so that
 * the answer takes linear time and errs towards a warning: a comment in a code block counts too.
 */
const MARKUP: [HiddenText, RegExp][] = [
  ["link-target", /\]\(\s{0,100}[^\s)]/],
  ["link-definition", /^[ \t>*+\d.)-]{0,100}\[(?:[^[\]\\]|\\.){1,1000}\]:/m],
  ["html", /<(?:!--|!\[CDATA\[|![A-Z]|\?|(?:script|style|template|details)\b)/i],
  ["html", /<[a-z][a-z\d-]{0,30}\s[^<>]{0,1000}?(?:=[^<>]{0,1000}|hidden\s?\/?)>/i],
  ["dropped-markdown", /^[ \t>*+\d.)-]{0,100}(?:`{3,20}|~{3,20}) ?[^\s`~]{1,100}[ \t]+[^\s`]/m],
];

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
    const parts: unknown[] = Array.isArray(value) ? value : Object.entries(value).flat();
    for (const part of parts) addFrom(part, found);
  }
  if (typeof value !== "string") return;
  for (const run of invisibleRunsIn(value)) {
    if (/\p{Bidi_Control}/u.test(run)) found.add("direction");
    if (/\P{Bidi_Control}/u.test(run)) found.add("invisible");
  }
  for (const [kind, pattern] of MARKUP) if (pattern.test(value)) found.add(kind);
  if (hasSurplusCells(value)) found.add("dropped-markdown");
}

/** `JSON.parse` keeps only the last field of a name, but an agent that reads the file sees all. */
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

/**
 * The ways in which a value hides text from a person but not from an agent. It looks at every
 * string and field name in the value, and in the text of a JSON file if one is given.
 */
export function hiddenTextIn(value: unknown, file: string | null = null): HiddenText[] {
  const found = new Set<HiddenText>();
  addFrom(value, found);
  try {
    if (file !== null) addFromFile(file, parseTree(file), found);
  } catch (error) {
    // Files are refused for deep nesting, so what overflowed the stack is in a replaced field.
    if (!(error instanceof RangeError)) throw error;
    found.add("repeated-field");
  }
  return HiddenText.options.filter((kind) => found.has(kind));
}
