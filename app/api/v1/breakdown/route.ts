import { reading } from "@/server/http/route";

export const GET = reading(({ askJson, query }) => askJson("breakdown", query.toString()));
