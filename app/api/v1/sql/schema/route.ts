import { consulting } from "@/server/api/http/sql-routes";
import { schemaOf } from "@/server/research/sql/console";

export const GET = consulting(async (asker, { query }) => ({
  items: await schemaOf(asker, { agent: query.get("agent"), database: query.get("database") }),
}));
