import { type ReactNode, useEffect, useRef, useState } from "react";
import { fullTime } from "@/components/records/format/time-words";
import { useLive, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { editAddress, useAddress } from "@/components/ui/address";
import { Panel } from "@/components/ui/panel";
import { ParamSegments } from "@/components/ui/param-segments";
import type { Coverage } from "@/lib/history/model";
import type { Series } from "@/lib/live/summary";
import { counted } from "@/lib/text/words";
import { DAY, HOUR, MINUTE } from "@/lib/time/moment";
import { Slider } from "./slider";
import { OLDER } from "./transitions-panel";

const RANGES = ["watched", "day", "week", "all"] as const;
const STEPS = [1000, 10_000, MINUTE, 10 * MINUTE, HOUR, 6 * HOUR, DAY];
const MOST_STEPS = 600;
/** The delay before the address follows the slider. Browsers limit how often it may change. */
const SETTLE_MS = 120;

const NO_TRAFFIC: Pick<Series, "buckets" | "stepMs"> = { buckets: [], stepMs: HOUR };

const iso = (time: number): string => new Date(time).toISOString();

/** A time in the format of a `datetime-local` field. */
function localOf(time: number): string {
  return iso(time - new Date(time).getTimezoneOffset() * MINUTE).slice(0, 16);
}

/** The start and end of the browser's own day or week (from Monday) that holds a time. */
function periodAround(time: number, range: "day" | "week"): [start: number, end: number] {
  const day = new Date(time);
  const first = day.getDate() - (range === "week" ? (day.getDay() + 6) % 7 : 0);
  const midnight = (date: number): number =>
    new Date(day.getFullYear(), day.getMonth(), date).getTime();
  return [midnight(first), midnight(first + (range === "week" ? 7 : 1))];
}

/** A slider for the address's `at`, drawn over the traffic and the spans that were watched. */
export function Scrubber({ at, coverage }: { at: string; coverage: Coverage }): ReactNode {
  const { params } = useAddress();
  const traffic = useSummary("traffic");
  const zone = useLive((state) => state.zone);
  const now = useLive((state) => state.now);
  const [held, setHeld] = useState<number | null>(null);
  const settling = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(settling.current), []);

  const { watches, retentionDays } = coverage;
  const ranges = RANGES.filter((each) => each !== "watched" || watches.length > 0);
  const trafficEnd = Date.parse(traffic.all.buckets.at(-1)?.at ?? at) + traffic.all.stepMs;
  const usual = Date.parse(at) > trafficEnd && watches.length > 0 ? "watched" : "all";
  const range = ranges.find((each) => each === params.get("range")) ?? usual;
  const period = range === "day" || range === "week" ? periodAround(Date.parse(at), range) : null;
  const around = useResource("GET traffic", period && { query: { until: iso(period[1]) } });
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
  const time = held ?? Date.parse(at);
  const busiest = Math.max(1, ...buckets.map(({ total }) => total));

  // The field is not controlled, so that a time can be typed in parts. It follows any other change.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (field.current && field.current.value !== localOf(time)) field.current.value = localOf(time);
  }, [time]);

  function move(moment: number): void {
    setHeld(moment);
    clearTimeout(settling.current);
    settling.current = setTimeout(() => {
      editAddress({ at: iso(Math.min(moment, Date.now())), [OLDER]: null }, "replace");
    }, SETTLE_MS);
  }
  // The address lags behind the slider, so the dragged value is shown until the address changes.
  const [answered, setAnswered] = useState(at);
  if (answered !== at) {
    setAnswered(at);
    setHeld(null);
  }

  const placeOf = (moment: number): number =>
    100 * Math.min(1, Math.max(0, (moment - from) / (to - from)));
  const across = (start: number, end: number): { left: string; width: string } => ({
    left: `${placeOf(start)}%`,
    width: `${placeOf(end) - placeOf(start)}%`,
  });
  const inRange = watches.filter(
    ({ began, ended }) => Date.parse(began) <= to && Date.parse(ended) >= from,
  );

  return (
    <Panel
      title="As of"
      tone="orange"
      className="flex-none"
      controls={<ParamSegments name="range" values={ranges} current={range} />}
    >
      <div className="flex gap-x-6 gap-y-2 max-md:flex-col">
        <div className="flex flex-none flex-col gap-1 md:min-w-72">
          <p className="caps text-title whitespace-nowrap text-sand tabular-nums">
            {fullTime(iso(time), zone)}
          </p>
          <input
            ref={field}
            type="datetime-local"
            aria-label="Go to a moment"
            defaultValue={localOf(time)}
            onChange={({ target: { value } }) => {
              if (/^[12]\d{3}-/.test(value))
                editAddress({ at: iso(Date.parse(value)), [OLDER]: null }, "replace");
            }}
            className="mt-1 h-8 rounded-full bg-well px-4 max-md:text-label"
          />
        </div>
        <div className="flex min-w-0 flex-1 flex-col gap-1">
          <Slider
            aria-label="Moment"
            aria-valuetext={fullTime(iso(time), zone)}
            min={from}
            max={to}
            step={step}
            value={time}
            onChange={({ target }) => move(target.valueAsNumber)}
          >
            {(range === "watched" ? [] : buckets).map(({ at: start, total }) => (
              <span
                key={start}
                className="absolute bottom-3 border-r border-black bg-orange"
                style={{
                  ...across(Date.parse(start), Date.parse(start) + stepMs),
                  height: `${total && 4 + (70 * total) / busiest}%`,
                }}
              />
            ))}
            <span className="absolute inset-x-0 bottom-0 h-2 bg-rule" />
            {inRange.map(({ began, ended }) => (
              <span
                key={began}
                className="absolute bottom-0 h-2 min-w-1 bg-good"
                style={across(Date.parse(began), Date.parse(ended))}
              />
            ))}
          </Slider>
          <p className="caps flex flex-wrap justify-between gap-x-4 font-normal tracking-wider text-muted">
            <span>{fullTime(iso(from), zone)}</span>
            <span className="max-md:order-last">
              {range === "watched" ? null : (
                <span className="pr-4 text-orange">Bars: messages</span>
              )}
              <span className="text-good">
                Green: watched, kept {counted(retentionDays, "day")}
              </span>
            </span>
            <span>{fullTime(iso(to), zone)}</span>
          </p>
        </div>
      </div>
    </Panel>
  );
}
