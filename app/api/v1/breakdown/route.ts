import { reading } from "@/server/api/http/route";

export const GET = reading(({ askJson, query }) => askJson("breakdown", query.toString()));
