import type { ReactNode } from "react";
import { listParamsOf } from "@/components/records/format/list-params";
import { useAddress } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";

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
