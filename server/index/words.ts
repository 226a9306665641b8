import { guardedFieldsOf, titleOf } from "@/lib/catalogue";
import type { Json } from "@/lib/model/base";
import type { MeshRecord } from "@/lib/model/record";
import { spaced, termsOf } from "@/lib/search/terms";

/** Fields whose values are codes or times, which would only make searches match by accident. */
const UNSEARCHED = /^(id|kind|tier|origins|cid|hash|previous|\w+Id|at|\w+At|last[A-Z]\w+)$/;

function searchedFieldsOf(record: MeshRecord): [name: string, value: unknown][] {
  return Object.entries(record).filter(([name]) => !UNSEARCHED.test(name));
}

/** Each text that a search can match in a record, as far as the record and body were given. */
export function searchedTextsOf(record: MeshRecord, body: Json): string[] {
  return textsIn([searchedFieldsOf(record).map(([, value]) => value), body]);
}

/** The text of a record for the search table: its title, its open fields, and its guarded ones. */
export function wordsOf(record: MeshRecord, body: Json): [string, string, string] {
  const guarded = guardedFieldsOf(record.kind);
  const searched = searchedFieldsOf(record);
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
  if (!/"[^"]+"|[^\s"]/.test(typed)) return null;
  const phrases = termsOf(typed).map(
    ({ words, prefix }) => `"${words.join(" ")}"${prefix ? "*" : ""}`,
  );
  return phrases.join(" ") || '""';
}
