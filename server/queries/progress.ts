import type { Progress } from "@/lib/model/kinds/sources";
import { sumOf } from "@/lib/statistics/rate";
import { select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";

/** How far the first reading of all sources has come. Null when no source is still being read. */
export function progressOf(sql: Sql): Progress | null {
  const each = select(sql, "sources").flatMap(({ progress }) => progress ?? []);
  const total = sumOf(each, (progress) => progress.total);
  return each.some(({ done, total: all }) => done < all)
    ? { done: sumOf(each, ({ done }) => done), total }
    : null;
}
