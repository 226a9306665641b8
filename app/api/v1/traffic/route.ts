import { reading } from "@/server/http/route";
import { horizonOf } from "@/server/queries/horizon";
import { traffic } from "@/server/queries/series";

export const GET = reading(({ reader, query }) =>
  traffic(reader, horizonOf(reader, Date.now()).at, query.get("agent") ?? ""),
);
