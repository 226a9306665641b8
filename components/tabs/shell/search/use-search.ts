import { type Resource, useResource } from "@/components/records/live/use-resource";
import { pageHref } from "@/components/ui/address";
import type { SearchResults } from "@/lib/search/model";

export function searchHref(q: string): string {
  return pageHref("/search", { q });
}

/** Results are not fetched again when records change, so that they keep still while being read. */
export function useSearch(q: string, limit: number, cursor = ""): Resource<SearchResults> {
  const query = { q, limit: String(limit), cursor };
  return useResource("GET search", q.trim() === "" ? null : { query });
}
