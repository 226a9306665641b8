import { exportList } from "@/server/export/list";
import { reading } from "@/server/http/route";
import { listNamed } from "@/server/queries/names";

export const GET = reading<{ list: string }>(({ ask, params, query }) =>
  exportList((page) => ask("list", page), listNamed(params.list), query),
);
