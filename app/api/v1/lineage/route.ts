import { reading } from "@/server/api/http/route";

export const GET = reading(({ askJson, bench, caller, query }) =>
  askJson("lineage", bench.reviews.list(caller.audience), query.toString()),
);
