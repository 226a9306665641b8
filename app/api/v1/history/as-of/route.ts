import { momentIn, watchesFor } from "@/server/api/http/history-routes";
import { reading } from "@/server/api/http/route";

export const GET = reading((asked) => {
  // Taken first, so that it falls within the watch. A browser's clock can run ahead of it.
  const now = Date.now();
  const at = Math.min(now, Date.parse(momentIn(asked.query, now)));
  return asked.askJson("asOf", watchesFor(asked), new Date(at).toISOString());
});
