import { reading } from "@/server/api/http/route";

export const GET = reading(({ askJson, bench, caller }) =>
  askJson("exposureRanking", bench.reviews.list(caller.audience)),
);
