import type { Coverage } from "@/lib/history/model";
import { watchesFor } from "@/server/api/http/history-routes";
import { reading } from "@/server/api/http/route";

export const GET = reading((asked): Coverage => ({
  retentionDays: asked.engine.settings.historyDays,
  watches: watchesFor(asked) ?? [],
}));
