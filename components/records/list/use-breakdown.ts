import { withFilters } from "@/components/records/format/list-params";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import { passesFilters } from "@/lib/list/match";
import type { ListName } from "@/lib/list/name";
import { columnOf, parseListQuery, type QueryString, type ValueCount } from "@/lib/list/query";
import type { MeshRecord } from "@/lib/model/record";

/** How the records of a list divide by one column. */
export function useBreakdown(
  list: ListName,
  by: string,
  filters: QueryString,
): Resource<{ items: ValueCount[] }> {
  const input = { query: withFilters(filters, { list, by }) };
  return useResource("GET breakdown", input, ({ before, after }, data) => {
    // Before the first answer the filters may be invalid, and parsing them would throw.
    if (data === null) return true;
    const query = parseListQuery(list, filters);
    const groupOf = (record: MeshRecord | null): string | null =>
      record && passesFilters(record, query) ? JSON.stringify(columnOf(list, by).of(record)) : null;
    return groupOf(before) !== groupOf(after);
  });
}
