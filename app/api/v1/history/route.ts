import type { Coverage } from "@/lib/history/model";
import { watchesFor } from "@/server/http/history-routes";
import { reading } from "@/server/http/route";

export const GET = reading((asked): Coverage => ({
  retentionDays: asked.engine.settings.historyDays,
  watches: watchesFor(asked) ?? [],
}));
