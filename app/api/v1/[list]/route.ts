import { parseListQuery } from "@/lib/list/query";
import { listNamed } from "@/server/http/names";
import { reading } from "@/server/http/route";
import { listRecords } from "@/server/queries/list";

export const GET = reading<{ list: string }>(({ reader, params, query }) =>
  listRecords(reader, parseListQuery(listNamed(params.list), query)),
);
