import { listParamsOf } from "@/components/records/format/list-params";
import { useWithinRange } from "@/components/records/format/time-range";
import { useAddress } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";
import { parseListQuery } from "@/lib/list/query";

function columnFilteredBy(name: string): string | undefined {
  return name === "since" || name === "before" ? "at" : name.split(".")[0];
}

/**
 * The query that the address gives a list, within the time range, for a chart beside it to follow.
 * Filters on the column that the chart divides by are left out, so that its other bars stay. An
 * invalid query, which the list itself reports, counts as none.
 */
export function useListFilters(list: ListName, ownColumn: string): string {
  const given = [...listParamsOf(list, useAddress().params)];
  const filters = useWithinRange(given.filter(([name]) => columnFilteredBy(name) !== ownColumn));
  try {
    parseListQuery(list, filters);
    return filters.toString();
  } catch {
    return "";
  }
}
