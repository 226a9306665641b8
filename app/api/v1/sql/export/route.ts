import { SqlExportRequest } from "@/lib/sql/model";
import { exportSql } from "@/server/console/console";
import { bodyOf } from "@/server/http/body";
import { consulting } from "@/server/http/sql-routes";

export const POST = consulting(async (asker, { request }) =>
  exportSql(asker, await bodyOf(request, SqlExportRequest)),
);
