import { reading } from "@/server/http/route";

export const GET = reading(({ ask, bench, caller, query }) =>
  ask("lineage", bench.reviews.list(caller.audience), query.toString()),
);
