import { paramsOf } from "@/components/records/format/list-params";
import { useAddress } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";
import { parseListQuery } from "@/lib/list/query";

/**
 * The query that the address gives a list, for a chart beside it to follow. Filters on the column
 * that the chart divides by are left out, so that its other bars stay. An invalid query, which the
 * list itself reports, counts as none.
 */
export function useListFilters(list: ListName, ownColumn = ""): string {
  const given = [...paramsOf(list, useAddress().params)];
  const filters = new URLSearchParams(given.filter(([name]) => name.split(".")[0] !== ownColumn));
  try {
    parseListQuery(list, filters);
    return filters.toString();
  } catch {
    return "";
  }
}
