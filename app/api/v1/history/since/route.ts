import { momentIn, watchesFor } from "@/server/http/history-routes";
import { reading } from "@/server/http/route";

export const GET = reading((asked) =>
  asked.askJson("since", watchesFor(asked), momentIn(asked.query, Date.now())),
);
