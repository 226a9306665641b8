import { exportList } from "@/server/export/list";
import { listNamed } from "@/server/http/names";
import { reading } from "@/server/http/route";

export const GET = reading<{ list: string }>(({ reader, params, query }) =>
  exportList(reader, listNamed(params.list), query),
);
