import { parseLimit } from "@/lib/list/query";
import { reading } from "@/server/http/route";
import { epistemicDebt } from "@/server/queries/debt";
import { horizonOf } from "@/server/queries/horizon";

export const GET = reading(({ reader, query }) => {
  const limit = query.get("limit") || "1000";
  const named = limit === "all" ? -1 : parseLimit(limit);
  return epistemicDebt(reader, horizonOf(reader, Date.now()).at, named);
});
