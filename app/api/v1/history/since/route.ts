import { digestSince } from "@/server/history/digest";
import { momentIn, observedFor } from "@/server/http/history-routes";
import { reading } from "@/server/http/route";

export const GET = reading((asked) =>
  digestSince(asked.reader, observedFor(asked), momentIn(asked.query, Date.now()), Date.now()),
);
