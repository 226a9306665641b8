import type { Edits } from "@/components/ui/address";
import type { QueryString } from "@/lib/list/query";

/** A list's own parameters. In the address they have its name as prefix: `flags.resolved=false`. */
export function listParamsOf(name: string, address: URLSearchParams): URLSearchParams {
  const prefix = `${name}.`;
  return new URLSearchParams(
    [...address]
      .filter(([key, value]) => key.startsWith(prefix) && value !== "")
      .map(([key, value]) => [key.slice(prefix.length), value]),
  );
}

/** The edits that make `query` a list's whole state, and leave the rest of the address alone. */
export function listEdits(name: string, address: URLSearchParams, query: QueryString): Edits {
  const wanted = new URLSearchParams(query);
  const keys = [...listParamsOf(name, address).keys(), ...wanted.keys()];
  return Object.fromEntries(keys.map((key) => [`${name}.${key}`, wanted.getAll(key)]));
}

/** A query with more filters, which replace its own of the same names. */
export function withFilters(
  query: QueryString | undefined,
  filters: Record<string, string>,
): string {
  const params = new URLSearchParams(query);
  for (const [name, value] of Object.entries(filters)) params.set(name, value);
  return params.toString();
}

/** The filter for records that have this value in a column, or that have none. */
export function valueFilter(
  column: string,
  value: string | number | boolean | null,
): Record<string, string> {
  return value === null ? { [`${column}.missing`]: "true" } : { [column]: String(value) };
}
