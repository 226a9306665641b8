import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { listParamsOf } from "@/components/records/format/list-params";
import { useAddress, withEdits } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";

/** The parameters that say how a page's charts are drawn. */
const DRAWING = ["table", "range", "growth"];

/** Returns a function that makes a link within this page keep its charts as they are drawn. */
export function useKeepDrawing(): (href: string) => string {
  const here = usePathname();
  const { params } = useAddress();
  const kept = Object.fromEntries(DRAWING.map((name) => [name, params.getAll(name)]));
  return (href) => {
    const [path, query] = href.split("?");
    return path === here ? withEdits(here, new URLSearchParams(query), kept) : href;
  };
}

/** A panel's note, which adds that the panel ignores the filters of `list` while it has any. */
export function useNoteIgnoring(
  list: ListName | undefined,
  note: ReactNode,
  isNarrowed = false,
): ReactNode {
  const { params } = useAddress();
  const hasFilters =
    list && (isNarrowed || [...listParamsOf(list, params).keys()].some((name) => name !== "sort"));
  return hasFilters ? <>{note} The list’s filters do not apply here.</> : note;
}
