import { SqlExportRequest } from "@/lib/sql/model";
import { bodyOf } from "@/server/api/http/body";
import { consulting } from "@/server/api/http/sql-routes";
import { exportSql } from "@/server/research/sql/console";

export const POST = consulting(async (asker, { request }) =>
  exportSql(asker, await bodyOf(request, SqlExportRequest)),
);
