import { meshAsOf } from "@/server/history/as-of";
import { momentIn, observedFor } from "@/server/http/history-routes";
import { reading } from "@/server/http/route";

export const GET = reading((asked) => {
  // Taken first, so that the present falls within the watch.
  const at = momentIn(asked.query, Date.now());
  return meshAsOf(asked.reader, observedFor(asked), at);
});
