/** One of the names that follow "Derives from". */
export interface Reference {
  /** The whole reference, as it was written. */
  words: string;
  /** The part outside brackets. */
  name: string;
  /** The part inside brackets. */
  remark: string;
}

const MARKER = anyOf(
  /(?<![\p{L}\p{N}])(?:[Dd]erive[sd][ _-][Ff]rom|DERIVE[SD][ _-]FROM)[*_"`]*\s*(?:\([^()]{0,80}\)\s*)?[:：][*_]*/u,
  // Without a colon, the phrase counts only where its subject is the decision itself.
  /\b(?:Derive[sd] [Ff]rom|DERIVE[SD] FROM)[*_]*(?=\s)/u,
  /(?<=^|[.;—] |[(\n])derives from(?=\s)/u,
  /\b(?:[Tt]his(?: decision)?|It)(?: also)? (?:derives|is derived)(?: \w+ly| in part)? from(?=\s)/u,
);
const BULLET = /\n[ \t]*(?:[-*•+]|\d{1,3}[.)])[ \t]/u;
const ENDING = anyOf(
  /(?<!\b(?:vs|cf|e\.g|i\.e|incl))[.:!?](?=\s|$)|。|\n\s*\n/u,
  // The next field, such as "Evidence:".
  /\n[ \t*•-]*\p{Lu}[\p{L} ]{0,30}\**:/u,
);
const SEPARATOR = anyOf(/[,;，；、→←⇒]|<-+|(?<!-)-+>|=>|\s[+|]\s/u, BULLET);
const TOKEN = anyOf(
  /(?<opening>[([（])|(?<closing>[)\]）])/u,
  new RegExp(`(?<ending>${ENDING.source})`, "u"),
  SEPARATOR,
);
const LINK = /\[([^[\]]+)\]\([^()\s]*\)/g;
const NOTHING = /^(none|nothing|n\/a)$/i;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gu");
}

export function referencesIn(text: string): Reference[] {
  return text.replace(LINK, "$1").split(MARKER).slice(1).flatMap(itemsOf).flatMap(namesIn);
}

/**
 * Splits a bulleted list into its items. The list ends at the first text that is not part of an
 * item. A clause that is not a list is returned whole.
 */
function itemsOf(clause: string): string[] {
  const [lead = "", ...items] = clause.split(BULLET);
  if (lead.trim() !== "") return [clause.replace(/^\s*[-–—]\s|^\s+/, "")];
  const last = items.findIndex((item) => /\n\s*\n\s*\S|\n\S/.test(item));
  return last < 0 ? items : items.slice(0, last + 1);
}

/** The references up to the end of the sentence. Punctuation inside brackets is ignored. */
function namesIn(clause: string): Reference[] {
  const found: Reference[] = [];
  let depth = 0;
  let start = 0;
  let read = 0;
  let parts = { name: "", remark: "" };

  function take(end: number): void {
    parts[depth === 0 ? "name" : "remark"] += `${clause.slice(read, end)} `;
  }

  function close(end: number): Reference[] {
    const words = tidy(clause.slice(start, end));
    const name = tidy(parts.name);
    if (/[\p{L}\p{N}]/u.test(name)) {
      if (!NOTHING.test(name)) found.push({ words, name, remark: tidy(parts.remark) });
    } else if (parts.remark !== "") {
      // If everything is in brackets, the brackets hold the names and not a remark.
      found.push(...namesIn(words.replace(/[()[\]（）]/g, " ")));
    }
    parts = { name: "", remark: "" };
    return found;
  }

  for (const { 0: token, index, groups } of clause.matchAll(TOKEN)) {
    take(index);
    read = index + token.length;
    if (groups?.opening) depth++;
    else if (groups?.closing && depth > 0) depth--;
    else if (depth === 0) {
      close(index);
      if (groups?.ending ?? groups?.closing) return found;
      start = read;
    }
  }
  take(clause.length);
  return close(clause.length);
}

function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim().replace(/^and /, "");
}

/** "A and B" may be one name or two. Returns the separate names, or none if it cannot be split. */
export function splitAtAnd(reference: Reference): Reference[] {
  const names = reference.name.split(/ (?:and|&|plus|as well as|\/) /);
  return names.length > 1 ? names.map((name) => ({ words: name, name, remark: "" })) : [];
}

/** The words of a longer name that look like keys: "`night-dives` as amended last week". */
export function keysWithin({ words, name }: Reference): Reference[] {
  const keys = name.split(/[^\p{L}\p{N}_`-]+/u).filter((word) => /.[-_].|^`.+`$/.test(word));
  return keys.map((key) => ({ words, name: key, remark: "" }));
}
