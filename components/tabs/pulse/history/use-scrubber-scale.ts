import { useLive, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import type { Coverage } from "@/lib/history/model";
import type { Series } from "@/lib/live/summary";
import { DAY, HOUR, isoTime, MINUTE } from "@/lib/time/moment";

const RANGES = ["watched", "day", "week", "all"] as const;
const STEPS = [1000, 10_000, MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, DAY];
const MOST_STEPS = 600;

const NO_TRAFFIC: Pick<Series, "buckets" | "stepMs"> = { buckets: [], stepMs: HOUR };

type ScrubberRange = (typeof RANGES)[number];

/** `buckets` and `stepMs` are the traffic that is drawn behind the slider. */
interface ScrubberScale extends Pick<Series, "buckets" | "stepMs"> {
  /** The ranges that can be chosen. */
  ranges: ScrubberRange[];
  range: ScrubberRange;
  /** The slider's two ends and its step, in milliseconds. */
  from: number;
  to: number;
  step: number;
}

/** The start and end of the browser's own day or week (from Monday) that holds a time. */
function periodAround(time: number, range: "day" | "week"): [start: number, end: number] {
  const day = new Date(time);
  const first = day.getDate() - (range === "week" ? (day.getDay() + 6) % 7 : 0);
  const midnight = (date: number): number =>
    new Date(day.getFullYear(), day.getMonth(), date).getTime();
  return [midnight(first), midnight(first + (range === "week" ? 7 : 1))];
}

/** The span of time that the scrubber covers, for the range that the address chooses. */
export function useScrubberScale(at: string, watches: Coverage["watches"]): ScrubberScale {
  const { params } = useAddress();
  const traffic = useSummary("traffic");
  const now = useLive((state) => state.now);

  const ranges = RANGES.filter((each) => each !== "watched" || watches.length > 0);
  const trafficEnd = Date.parse(traffic.all.buckets.at(-1)?.at ?? at) + traffic.all.stepMs;
  const defaultRange = Date.parse(at) > trafficEnd && watches.length > 0 ? "watched" : "all";
  const range = ranges.find((each) => each === params.get("range")) ?? defaultRange;
  const period = range === "day" || range === "week" ? periodAround(Date.parse(at), range) : null;
  const around = useResource("GET traffic", period && { query: { until: isoTime(period[1]) } });
  const { buckets, stepMs } =
    range === "day" || range === "week" ? (around.data?.[range] ?? NO_TRAFFIC) : traffic.all;
  const present = Math.max(now, Date.parse(watches.at(-1)?.ended ?? at));
  const first =
    period?.[0] ?? Date.parse((range === "watched" ? watches[0]?.began : buckets[0]?.at) ?? at);
  const last =
    range === "watched"
      ? present
      : Math.min(present, period?.[1] ?? first + buckets.length * stepMs);
  const step = STEPS.find((each) => (last - first) / each <= MOST_STEPS) ?? 7 * DAY;
  const from = period ? first : Math.floor(first / step) * step;
  // A period's last step is left out, since its end belongs to the next period.
  const to = from + step * Math.max(1, Math.ceil((last - from) / step) - (period ? 1 : 0));
  return { ranges, range, from, to, step, buckets, stepMs };
}
