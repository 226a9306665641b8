import { MAX_LIMIT, parseListQuery } from "@/lib/list/query";
import { listNamed } from "@/server/http/names";
import { reading } from "@/server/http/route";
import { breakdown } from "@/server/queries/breakdown";

export const GET = reading(({ reader, query }) => {
  const filters = new URLSearchParams(
    [...query].filter(([name]) => name !== "list" && name !== "by"),
  );
  const list = parseListQuery(listNamed(query.get("list") ?? ""), filters);
  return { items: breakdown(reader, list, query.get("by") ?? "").slice(0, MAX_LIMIT) };
});
