import type { Json } from "@/lib/model/base";
import { guardedFieldsOf, titleOf } from "@/lib/model/catalogue";
import { perKind } from "@/lib/model/per-kind";
import type { MeshRecord } from "@/lib/model/record";
import { innerWordsOf, spaced } from "@/lib/search/terms";
import { storedColumnsOf } from "./row";

/** Fields whose values are codes or times, which would only make searches match by accident. */
const UNSEARCHED =
  /^(id|origins|hiddenText|repeats|cid|hash|previous|\w+Id|at|\w+At|last[A-Z]\w+)$/;

const searchedFieldsOf = perKind((kind) =>
  storedColumnsOf(kind)
    .filter(
      ({ name, type, field }) => field !== "none" && !UNSEARCHED.test(name) && type !== "boolean",
    )
    .map(({ name }) => ({ name, isGuarded: name in guardedFieldsOf(kind) })),
);

/** Returns each text in a record and its body that a search can match. */
export function searchedTextsOf(record: MeshRecord, body: Json): string[] {
  const fields: Record<string, unknown> = record;
  return textsIn([searchedFieldsOf(record.kind).map(({ name }) => fields[name]), body]);
}

/**
 * Returns a record's four search columns: the title and the other text that everyone may search,
 * then the same two for readers who may see guarded fields. The title goes in the open column only
 * if it equals an open field, and that field is then not repeated.
 */
export function wordsOf(record: MeshRecord, body: Json): (string | null)[] {
  const fields: Record<string, unknown> = record;
  const title = titleOf(record);
  const open: string[] = [];
  const guarded = textsIn(body);
  let titleIsOpen = false;
  for (const { name, isGuarded } of searchedFieldsOf(record.kind)) {
    const value = fields[name];
    if (value !== title) textsIn(value, isGuarded ? guarded : open);
    else titleIsOpen ||= !isGuarded;
  }
  const [openTitle, guardedTitle] = titleIsOpen ? [title, ""] : ["", title];
  return [openTitle, open.join("\n"), guardedTitle, guarded.join("\n")].map((text) =>
    text === "" ? null : [spaced(text), ...innerWordsOf(text)].join("\n"),
  );
}

export function textsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  if (typeof value !== "object" || value === null) return found;
  for (const member of Array.isArray(value) ? value : Object.values(value)) textsIn(member, found);
  return found;
}
