import { SqlRequest } from "@/lib/sql/model";
import { bodyOf } from "@/server/api/http/body";
import { consulting } from "@/server/api/http/sql-routes";
import { runSql } from "@/server/research/sql/console";

export const POST = consulting(async (asker, { request }) =>
  runSql(asker, await bodyOf(request, SqlRequest)),
);
