import { SqlRequest } from "@/lib/sql/model";
import { runSql } from "@/server/console/console";
import { bodyOf } from "@/server/http/body";
import { consulting } from "@/server/http/sql-routes";

export const POST = consulting(async (asker, { request }) =>
  runSql(asker, await bodyOf(request, SqlRequest)),
);
