import { schemaOf } from "@/server/console/console";
import { consulting } from "@/server/http/sql-routes";

export const GET = consulting(async (asker, { query }) => ({
  items: await schemaOf(asker, { agent: query.get("agent"), database: query.get("database") }),
}));
