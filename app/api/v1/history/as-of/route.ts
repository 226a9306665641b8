import { meshAsOf } from "@/server/history/as-of";
import { momentIn, observedFor } from "@/server/http/history-routes";
import { reading } from "@/server/http/route";

export const GET = reading((asked) => {
  // Taken first, so that it falls within the watch. A browser's clock can run ahead of it.
  const now = Date.now();
  const at = Math.min(now, Date.parse(momentIn(asked.query, now)));
  return meshAsOf(asked.reader, observedFor(asked), new Date(at).toISOString());
});
