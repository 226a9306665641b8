import { guardedFieldsOf, titleOf } from "@/lib/catalogue";
import type { Json } from "@/lib/model/base";
import type { MeshRecord } from "@/lib/model/record";
import { innerWordsOf, spaced } from "@/lib/search/terms";

/** Fields whose values are codes or times, which would only make searches match by accident. */
const UNSEARCHED =
  /^(id|kind|tier|origins|hiddenText|cid|hash|previous|\w+Id|at|\w+At|last[A-Z]\w+)$/;

const searched = new Map<string, boolean>();

function searchedFieldsOf(record: MeshRecord): [name: string, value: unknown][] {
  return Object.entries(record).filter(([name]) => {
    if (!searched.has(name)) searched.set(name, !UNSEARCHED.test(name));
    return searched.get(name);
  });
}

/** Each text that a search can match in a record, as far as the record and body were given. */
export function searchedTextsOf(record: MeshRecord, body: Json): string[] {
  return textsIn([searchedFieldsOf(record).map(([, value]) => value), body]);
}

/**
 * A record's text for the search table: title and rest for everyone, then the same for those who
 * see guarded fields. A title is open only where it is an open field, which is then not repeated.
 */
export function wordsOf(record: MeshRecord, body: Json): string[] {
  const guardedFields = guardedFieldsOf(record.kind);
  const title = titleOf(record);
  const open: string[] = [];
  const guarded = textsIn(body);
  let titleIsOpen = false;
  for (const [name, value] of searchedFieldsOf(record)) {
    if (value !== title) textsIn(value, name in guardedFields ? guarded : open);
    else titleIsOpen ||= !(name in guardedFields);
  }
  const [openTitle, guardedTitle] = titleIsOpen ? [title, ""] : ["", title];
  return [openTitle, open.join("\n"), guardedTitle, guarded.join("\n")].map((text) =>
    [spaced(text), ...innerWordsOf(text)].join("\n"),
  );
}

export function textsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  if (typeof value !== "object" || value === null) return found;
  for (const member of Object.values(value)) textsIn(member, found);
  return found;
}
