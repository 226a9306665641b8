import { compareBy } from "@/lib/list/match";
import { kindsOf } from "@/lib/list/name";
import type { ListQuery, Page } from "@/lib/list/query";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { count, select } from "@/server/index/select";
import { quote } from "@/server/sql";
import { currentPosition } from "./changes";
import { type Cursor, cursorAfter, cursorOf } from "./cursor";
import { allOf, bound, type Clause, filterOf } from "./filter";
import type { Reader } from "./reader";

/** One page of any list. A list of several kinds is a merge of each kind's own page. */
export function listRecords(reader: Reader, query: ListQuery): Page {
  const cursor = cursorOf(query);
  return reader.atomically(() => {
    const pages = kindsOf(query.list).map((kind) => {
      const filter = filterOf(reader, kind, query);
      return {
        total: count(reader, kind, `WHERE ${filter.sql}`, ...filter.params),
        items: following(reader, kind, filter, query, cursor),
      };
    });
    const found = pages.flatMap(({ items }) => items);
    if (pages.length > 1) found.sort(compareBy(query.sort));
    const items = found.slice(0, query.limit);
    const last = items.at(-1);
    return {
      items,
      total: pages.reduce((sum, { total }) => sum + total, 0),
      nextCursor: last && found.length > items.length ? cursorAfter(last, query) : null,
      position: currentPosition(reader),
    };
  });
}

/** One more than a page. Records with a value, then those without: each walks an index. */
function following(
  reader: Reader,
  kind: Kind,
  filter: Clause,
  { sort, limit }: ListQuery,
  cursor: Cursor | null,
): MeshRecord[] {
  const column = quote(sort.column);
  const [beyond, direction] = sort.descending ? ["<", "DESC"] : [">", "ASC"];
  const stretches: Clause[] = [];
  if (cursor === null) {
    stretches.push({ sql: `${column} IS NOT NULL`, params: [] });
  } else if (cursor.value !== null) {
    stretches.push({
      sql: `(${column}, _tie) ${beyond} (?, ?)`,
      params: [bound(cursor.value), cursor.tie],
    });
  }
  stretches.push(
    cursor?.value === null
      ? { sql: `${column} IS NULL AND _tie ${beyond} ?`, params: [cursor.tie] }
      : { sql: `${column} IS NULL`, params: [] },
  );

  const items: MeshRecord[] = [];
  for (const stretch of stretches) {
    const { sql, params } = allOf([filter, stretch]);
    const clause = `WHERE ${sql} ORDER BY ${column} ${direction}, _tie ${direction} LIMIT ?`;
    items.push(...select(reader, kind, clause, ...params, limit + 1 - items.length));
  }
  return items;
}
