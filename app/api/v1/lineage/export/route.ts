import { exportLineage } from "@/server/export/lineage";
import { reading } from "@/server/http/route";
import { lineageOf } from "@/server/lineage/lineage";

export const GET = reading(({ reader, bench, caller, query, header }) => {
  const lineage = lineageOf(reader, bench.reviews.list(caller.audience), query);
  const scheme = header("x-forwarded-proto") === "https" ? "https" : "http";
  return exportLineage(
    lineage,
    query,
    new URL(`${scheme}://${header("host") ?? "localhost"}`).origin,
  );
});
