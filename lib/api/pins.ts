import { z } from "zod";
import { Monitor, PinnedList } from "@/lib/model/kinds/pins";
import { ChartedQuery } from "@/lib/sql/model";
import { optionalTime } from "./commands";

/** The body of `POST /api/v1/pins`. It has either `sql` or `list`. */
export const PinBody = z.object({
  name: z.string().trim().min(1).max(100),
  sql: ChartedQuery.nullish(),
  list: PinnedList.nullish(),
});
export type PinBody = z.infer<typeof PinBody>;

export const MonitorBody = z.object({
  monitor: Monitor.nullable().describe("Null stops the monitor."),
});

export const SilenceBody = z.object({ until: optionalTime.describe("Null ends a silence.") });
