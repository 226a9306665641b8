import { reading } from "@/server/http/route";

export const GET = reading(({ ask, bench, caller }) =>
  ask("exposureRanking", bench.reviews.list(caller.audience)),
);
