import { reading } from "@/server/http/route";
import { exposureRanking } from "@/server/lineage/lineage";

export const GET = reading(({ reader, bench, caller }) => ({
  items: exposureRanking(reader, bench.reviews.list(caller.audience)),
}));
