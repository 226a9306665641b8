import type { ReactNode } from "react";
import { listParamsOf } from "@/components/records/format/list-params";
import { useAddress } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";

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
