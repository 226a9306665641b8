import { type Condition, parseListQuery } from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { type Filter, withAliases } from "./filter";
import { numbersOf, planOf } from "./plan";
import type { Reader } from "./reader";
import { cutIntoDays, rolledUp } from "./rolled-up";

/** How many records pass a filter, exactly: from a rollup if one can tell, or else one by one. */
export function totalOf(reader: Reader, kind: Kind, { conditions, search }: Filter): number {
  function oneByOne(tested: Condition[]): number {
    const plan = planOf(reader, kind, { conditions: tested, search });
    const { sql, params } = numbersOf(plan, reader.seesAll);
    return reader.get<{ count: number }>(`SELECT count(*) count ${sql}`, ...params)?.count ?? 0;
  }

  const { days, ends } = cutIntoDays(withAliases(reader, conditions));
  const whole = search === "" ? rolledUp(reader, kind, days, []) : null;
  if (!whole) return oneByOne(conditions);
  return ends.reduce((sum, end) => sum + oneByOne(end), whole[0]?.count ?? 0);
}

/** The total of the list that a query string opens. */
export function countOf(reader: Reader, kind: Kind, query = ""): number {
  return totalOf(reader, kind, parseListQuery(kind, new URLSearchParams(query)));
}
