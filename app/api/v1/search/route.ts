import { reading } from "@/server/http/route";

export const GET = reading(({ ask, query }) => ask("search", query.toString()));
