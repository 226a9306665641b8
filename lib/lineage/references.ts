/** One of the names that follow "Derives from". */
export interface Reference {
  /** As written. */
  words: string;
  /** Outside brackets. */
  name: string;
  /** Inside brackets. */
  remark: string;
}

/** Without a colon the words must open a sentence: within one they are ordinary prose. */
const MARKER = /\b[Dd]eriv(?:es|ed)[ _-][Ff]rom\**\s*:\**|DERIVE[SD] FROM:|\bDerive[sd] from\s/g;
const TOKEN = /[([]|[)\]]|[,;→←]|-+>|=>|\s\+\s|\n\s*[-*•]\s|[.:!?](?=\s|$)|\n\s*\n/g;
const ENDING = /^([.:!?]|\n\s*\n)$/;
const NOTHING = /^(none|nothing|n\/a)$/i;

export function referencesIn(text: string): Reference[] {
  return text.split(MARKER).slice(1).flatMap(namesIn);
}

/** Reads to the end of the sentence. Punctuation in brackets neither separates nor ends. */
function namesIn(clause: string): Reference[] {
  const found: Reference[] = [];
  let [depth, start, read] = [0, 0, 0];
  let parts = { name: "", remark: "" };

  function take(end: number): void {
    parts[depth === 0 ? "name" : "remark"] += `${clause.slice(read, end)} `;
  }

  function close(end: number): Reference[] {
    const name = tidy(parts.name);
    if (/[\p{L}\p{N}]/u.test(name) && !NOTHING.test(name)) {
      found.push({ words: tidy(clause.slice(start, end)), name, remark: tidy(parts.remark) });
    }
    parts = { name: "", remark: "" };
    return found;
  }

  for (const { 0: token, index } of clause.matchAll(TOKEN)) {
    take(index);
    read = index + token.length;
    if ("([".includes(token)) depth++;
    else if (")]".includes(token)) depth = Math.max(0, depth - 1);
    else if (depth === 0) {
      close(index);
      if (ENDING.test(token)) return found;
      start = read;
    }
  }
  take(clause.length);
  return close(clause.length);
}

function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim().replace(/^and /, "");
}

/** "A and B" may be one name or two. These are the two, or none. */
export function halvesOf(reference: Reference): Reference[] {
  const names = reference.name.split(/ (?:and|&) /);
  return names.length > 1 ? names.map((name) => ({ words: name, name, remark: "" })) : [];
}
