import type { Watch } from "@/lib/history/model";
import { parseTime } from "@/lib/list/query";
import type { Asked } from "./route";

/** Observed history lies outside the index and its tiers, so it is all private. */
export function watchesFor({ caller, engine }: Asked<unknown>): Watch[] | null {
  return caller.audience === "full" ? engine.history.observed().watches : null;
}

/** The moment that a request names, or the present. */
export function momentIn(query: URLSearchParams, now: number): string {
  const at = query.get("at");
  return at ? parseTime("at", at) : new Date(now).toISOString();
}
