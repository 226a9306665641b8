import { reading } from "@/server/http/route";

export const GET = reading(({ askJson, query }) => askJson("search", query.toString()));
