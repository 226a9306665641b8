import type { ListName } from "@/lib/list/name";
import { columnsOf, kindInfoOf } from "@/lib/model/catalogue";
import { isKind } from "@/lib/model/record";
import { labelOf } from "@/lib/text/words";

/** Columns left out of the filter menu, since their values are nearly unique or unreadable. */
const UNLISTED = new Set([
  "id",
  "at",
  "dateOnly",
  "key",
  "name",
  "path",
  "value",
  "filename",
  "filenames",
  "inResponseTo",
  "messageId",
  "derivesFrom",
  "timeoutAt",
  "processedAt",
  "resolvedAt",
  "verifiedAt",
]);
const LISTED_NUMBERS = new Set(["evaluatorTier"]);

export function filterColumns(list: ListName): string[] {
  if (!isKind(list)) return ["agent", "facets"];
  const listed = [...columnsOf(list)]
    .filter(([name, { type }]) => LISTED_NUMBERS.has(name) || type !== "number")
    .map(([name]) => name)
    .filter((name) => !UNLISTED.has(name));
  const isRare = (name: string): number => Number(name === "facets" || name === "caveated");
  return listed.sort((a, b) => isRare(a) - isRare(b));
}

export function defaultSort(list: ListName): string {
  return isKind(list) ? kindInfoOf(list).sort : "-at";
}

export function sortChoices(list: ListName): string[] {
  const numbers = isKind(list)
    ? [...columnsOf(list)].filter(([, { type }]) => type === "number").map(([name]) => name)
    : [];
  const deadline = list === "gates" ? ["timeoutAt"] : [];
  const both = numbers.flatMap((name) => [`-${name}`, name]);
  return [...new Set([defaultSort(list), "-at", "at", ...deadline, ...both])];
}

export function sortInWords(list: ListName, sort: string): string {
  if (sort === "-at") return "Newest first";
  if (sort === "at") return "Oldest first";
  if (sort === "timeoutAt") return "Earliest deadline first";
  const column = sort.replace(/^-/, "");
  const descending = sort !== column;
  if (isKind(list) && columnsOf(list).get(column)?.type === "number") {
    return `${labelOf(column)}, ${descending ? "highest" : "lowest"} first`;
  }
  return `${labelOf(column)}, ${descending ? "Z to A" : "A to Z"}`;
}
