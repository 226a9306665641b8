import { isKind, type Kind, KINDS, type MeshRecord, type RecordOf } from "@/lib/model/record";

/** Lists that mix kinds. They filter and sort by the common columns only. */
const MIXED = {
  activity: ["messages", "actions", "runs", "gates", "incidents", "decisions", "lessons"],
  records: KINDS,
} as const satisfies Record<string, readonly Kind[]>;

export type ListName = Kind | keyof typeof MIXED;
export type ItemOf<L extends ListName> = L extends Kind ? RecordOf<L> : MeshRecord;

export const LIST_NAMES: ListName[] = [...KINDS, "activity", "records"];

export function isListName(name: string): name is ListName {
  return isKind(name) || Object.hasOwn(MIXED, name);
}

export function kindsOf(list: ListName): readonly Kind[] {
  return isKind(list) ? [list] : MIXED[list];
}
