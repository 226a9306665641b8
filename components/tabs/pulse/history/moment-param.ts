import { instantOf } from "@/lib/search/syntax";

/** A moment in the address, or null where there is none or it cannot be read. */
export function momentParam(params: URLSearchParams, name: string): string | null {
  return instantOf(params.get(name) ?? "", NaN);
}
