import { z } from "zod";
import { ROW_FORMATS } from "@/lib/api/row-formats";
import type { ListName } from "@/lib/list/name";

/**
 * Who may call a route.
 * - `anyone`: no credential is asked for.
 * - `reader`: whoever may read, and the answer holds only the tiers that they may see.
 * - `private`: whoever may read every tier.
 * - `reporter`: only a key that speaks as an agent.
 * - `researcher`, `operator`: a key with at least that role.
 */
export type Access = "anyone" | "reader" | "private" | "reporter" | "researcher" | "operator";

/**
 * One route of the API. It is listed under the name `METHOD PATH`, with the path under `/api/v1/`
 * unless it starts with a slash. The server's checks, the handler's type, the browser's call and
 * the OpenAPI entry all come from this declaration.
 */
export interface Route {
  summary: string;
  /** `reader` unless given. */
  access?: Access;
  /** The names that its query string may have. */
  query?: readonly string[];
  body?: z.ZodType;
  /** The largest body that it takes, where that is more than the usual. */
  bodyBytes?: number;
  /** The status on success. The default is 200, or 204 for a route with no answer. */
  status?: 201;
  /** JSON that fits a schema, a file of one of some media types, or nothing. */
  answer: z.ZodType | { media: string[] } | null;
  /** The command waits for neither the rate limit nor the index. */
  urgent?: true;
  /** For a route with `{list}`: its OpenAPI entry for one list, or null to leave that list out. */
  forList?: (list: ListName) => Route | null;
}

export type Routes = Record<string, Route>;

/** The values of the `{placeholders}` in a route's name. */
export type ParamsOf<Name> = Name extends `${string}{${infer Param}}${infer Rest}`
  ? Record<Param, string> & ParamsOf<Rest>
  : unknown;

export function methodAndPathOf(name: string): [method: string, path: string] {
  const [method = "", path = ""] = name.split(" ");
  return [method, path.startsWith("/") ? path : `/api/v1/${path}`];
}

export function statusOf({ status, answer }: Route): number {
  return status ?? (answer ? 200 : 204);
}

export function itemsOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item> }> {
  return z.object({ items: z.array(item) });
}

/** The answer of a route that gives rows as a download. */
export const ROW_FILE = { media: Object.values(ROW_FORMATS) };
