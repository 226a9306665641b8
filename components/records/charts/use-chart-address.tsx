import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { listParamsOf } from "@/components/records/format/list-params";
import { useAddress, withEdits } from "@/components/ui/address";
import { isListName, type ListName } from "@/lib/list/name";

/** The parameters that say how a page's charts are drawn. */
const DRAWING = ["table", "range", "growth", "by"];

/** The list that a parameter of the address belongs to, if any. */
const listOf = (name: string): string[] => name.split(".", 1).filter(isListName);

/**
 * Returns a function that makes a link within this page keep its charts as they are drawn, and keep
 * the filters of its other lists.
 */
export function useKeepDrawing(): (href: string) => string {
  const here = usePathname();
  const { params } = useAddress();
  return (href) => {
    const [path, query] = href.split("?");
    if (path !== here) return href;
    const wanted = new URLSearchParams(query);
    const changed = [...wanted.keys()].flatMap(listOf);
    const isOfOtherList = (name: string): boolean =>
      changed.length > 0 && listOf(name).some((list) => !changed.includes(list));
    const kept = [...DRAWING, ...[...params.keys()].filter(isOfOtherList)];
    return withEdits(
      here,
      wanted,
      Object.fromEntries(kept.map((name) => [name, params.getAll(name)])),
    );
  };
}

/**
 * A panel's note. While `list` has filters, it adds that the panel ignores them. `ignoresRange` adds
 * that too, for a panel that ignores the time range that is set.
 */
export function useNoteIgnoring(
  list: ListName | undefined,
  note: ReactNode,
  ignoresRange = false,
): ReactNode {
  const { params } = useAddress();
  const hasFilters =
    list &&
    (ignoresRange || [...listParamsOf(list, params).keys()].some((name) => name !== "sort"));
  return hasFilters ? <>{note} The list’s filters do not apply here.</> : note;
}
