import { reading } from "@/server/api/http/route";
import { listNamed } from "@/server/queries/names";
import { exportList } from "@/server/research/export/list";

export const GET = reading<{ list: string }>(({ ask, params, query }) =>
  exportList((page) => ask("list", page), listNamed(params.list), query),
);
