import { parseListQuery } from "@/lib/list/query";
import { reading } from "@/server/api/http/route";
import { listNamed } from "@/server/queries/names";

export const GET = reading<{ list: string }>(({ askJson, params, query }) =>
  askJson("list", parseListQuery(listNamed(params.list), query)),
);
