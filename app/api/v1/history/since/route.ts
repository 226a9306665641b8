import { momentIn, watchesFor } from "@/server/api/http/history-routes";
import { reading } from "@/server/api/http/route";

export const GET = reading((asked) =>
  asked.askJson("since", watchesFor(asked), momentIn(asked.query, Date.now())),
);
