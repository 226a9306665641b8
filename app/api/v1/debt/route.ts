import { reading } from "@/server/http/route";

export const GET = reading(({ ask, query }) => ask("debt", query.get("limit") || "1000"));
