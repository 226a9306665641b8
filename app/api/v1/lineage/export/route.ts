import { exportLineage } from "@/server/export/lineage";
import { reading } from "@/server/http/route";

export const GET = reading(async ({ ask, bench, caller, query, header }) => {
  const lineage = await ask("lineage", bench.reviews.list(caller.audience), query.toString());
  const scheme = header("x-forwarded-proto") === "https" ? "https" : "http";
  return exportLineage(
    lineage,
    query,
    new URL(`${scheme}://${header("host") ?? "localhost"}`).origin,
  );
});
