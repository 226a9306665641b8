import { compareBy } from "@/lib/list/match";
import { kindsOf } from "@/lib/list/name";
import type { ListQuery, Page } from "@/lib/list/query";
import { sumOf } from "@/lib/statistics/rate";
import { currentPosition } from "./changes";
import { cursorAfter, cursorOf } from "./cursor";
import { pageOf } from "./page";
import { queryPlanOf } from "./plan";
import type { Reader } from "./reader";
import { listTotalOf } from "./total";

/** One page of any list. A list of several kinds is a merge of each kind's own page. */
export function listRecords(reader: Reader, query: ListQuery): Page {
  const cursor = cursorOf(query);
  return reader.atomically(() => {
    const pages = kindsOf(query.list).map((kind) => {
      const { total, totalIsExact } = listTotalOf(reader, kind, query);
      const wanted = { sort: query.sort, limit: query.limit + 1, cursor, total };
      return {
        total,
        totalIsExact,
        items: total > 0 ? pageOf(reader, queryPlanOf(reader, kind, query), wanted) : [],
      };
    });
    const found = pages.flatMap(({ items }) => items);
    if (pages.length > 1) found.sort(compareBy(query.sort));
    const items = found.slice(0, query.limit);
    const last = items.at(-1);
    return {
      items,
      total: sumOf(pages, ({ total }) => total),
      totalIsExact: pages.every(({ totalIsExact }) => totalIsExact),
      nextCursor: last && found.length > items.length ? cursorAfter(last, query) : null,
      position: currentPosition(reader),
    };
  });
}
