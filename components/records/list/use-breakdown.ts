import type { Query } from "@/components/records/format/list-params";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import { passesFilters } from "@/lib/list/match";
import type { ListName } from "@/lib/list/name";
import { columnOf, parseListQuery, type ValueCount } from "@/lib/list/query";
import type { MeshRecord } from "@/lib/model/record";

/** How the records of a list divide by one column. */
export function useBreakdown(
  list: ListName,
  by: string,
  filters: Query,
): Resource<{ items: ValueCount[] }> {
  const params = new URLSearchParams(filters);
  const input = { query: `list=${list}&by=${by}&${params.toString()}` };
  return useResource("GET breakdown", input, ({ before, after }, data) => {
    // Before the first answer the filters may be invalid, and parsing them would throw.
    if (data === null) return true;
    const query = parseListQuery(list, params);
    const groupOf = (record: MeshRecord | null): string | null =>
      record && passesFilters(record, query) ? JSON.stringify(columnOf(list, by).of(record)) : null;
    return groupOf(before) !== groupOf(after);
  });
}
