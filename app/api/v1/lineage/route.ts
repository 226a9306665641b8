import { reading } from "@/server/http/route";
import { lineageOf } from "@/server/lineage/lineage";

export const GET = reading(({ reader, bench, caller, query }) =>
  lineageOf(reader, bench.reviews.list(caller.audience), query),
);
