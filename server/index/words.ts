import { guardedFieldsOf, titleOf } from "@/lib/catalogue";
import type { Json } from "@/lib/model/base";
import type { MeshRecord } from "@/lib/model/record";

/** Fields whose values are codes or times, which would only make searches match by accident. */
const UNSEARCHED = /^(id|kind|tier|origins|cid|hash|previous|\w+Id|at|\w+At|last[A-Z]\w+)$/;

/** Scripts written without spaces. Each character is a word, and a search for several a phrase. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

function spaced(text: string): string {
  return text.normalize().replace(UNSPACED, " $& ");
}

/** The text of a record for the search table: its title, its open fields, and its guarded ones. */
export function wordsOf(record: MeshRecord, body: Json): [string, string, string] {
  const guarded = guardedFieldsOf(record.kind);
  const searched = Object.entries(record).filter(([name]) => !UNSEARCHED.test(name));
  const text = (inGuarded: boolean): string[] =>
    searched.flatMap(([name, value]) => (name in guarded === inGuarded ? textsIn(value) : []));
  return [
    spaced(titleOf(record)),
    spaced(text(false).join("\n")),
    spaced([...text(true), ...textsIn(body)].join("\n")),
  ];
}

export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * Turns whatever was typed into an FTS5 expression: every word must begin a word of the record,
 * and what is in quotes must stand as it is. Null when nothing but quotes was typed.
 */
export function matchExpression(typed: string): string | null {
  const terms = [...typed.matchAll(/"([^"]*)"|[^\s"]+/g)].filter(([, quoted]) => quoted !== "");
  if (terms.length === 0) return null;
  const phrases = terms.flatMap(([term, quoted]) => {
    const words = spaced(term).match(/[\p{L}\p{N}\p{M}\p{Co}]+/gu);
    return words ? `"${words.join(" ")}"${quoted === undefined ? "*" : ""}` : [];
  });
  return phrases.join(" ") || '""';
}
