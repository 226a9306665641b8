import { reading } from "@/server/api/http/route";

export const GET = reading(({ ask, query }) => ask("series", query.toString()));
