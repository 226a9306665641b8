import { reading } from "@/server/api/http/route";

export const GET = reading(({ askJson, query }) => askJson("debt", query.get("limit") || "1000"));
