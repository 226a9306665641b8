import { instantOf } from "@/lib/search/syntax";
import { startOfDay, withPlusInOffset } from "@/lib/time/days";
import { isDateOnly } from "@/lib/time/moment";

/**
 * A moment in the address, or null where there is none or it cannot be read. A date alone is the
 * start of that day in the agents' zone, as it is in the API.
 */
export function momentParam(params: URLSearchParams, name: string, zone: string): string | null {
  const written = withPlusInOffset(params.get(name) ?? "");
  const instant = instantOf(written, NaN);
  return instant && isDateOnly(written) ? startOfDay(written, zone) : instant;
}
