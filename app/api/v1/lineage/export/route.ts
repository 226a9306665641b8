import { reading } from "@/server/api/http/route";
import { download } from "@/server/research/export/download";

export const GET = reading(async ({ ask, bench, caller, query, header }) => {
  const scheme = header("x-forwarded-proto") === "https" ? "https" : "http";
  const { origin } = new URL(`${scheme}://${header("host") ?? "localhost"}`);
  const reviews = bench.reviews.list(caller.audience);
  const { content, type, name } = await ask("lineageFile", reviews, query.toString(), origin);
  return download(content, type, name);
});
