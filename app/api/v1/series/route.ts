import { kindNamed } from "@/server/http/names";
import { reading } from "@/server/http/route";
import { horizonOf } from "@/server/queries/horizon";
import { countsOverTime } from "@/server/queries/series";

export const GET = reading(({ reader, query }) => {
  const filters = new URLSearchParams([...query].filter(([name]) => name !== "list"));
  const { at } = horizonOf(reader, Date.now());
  return countsOverTime(reader, at, kindNamed(query.get("list") ?? ""), filters);
});
