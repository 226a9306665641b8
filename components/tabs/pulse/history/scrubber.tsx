import { type ReactNode, useEffect, useRef } from "react";
import { useDebouncedCallback } from "use-debounce";
import { fullTime, localInputOf } from "@/components/records/format/time-words";
import { useLive } from "@/components/records/live/provider";
import { editAddress } from "@/components/ui/address";
import { Panel } from "@/components/ui/panel";
import { ParamSegments } from "@/components/ui/param-segments";
import { useStateFor } from "@/components/ui/use-state-for";
import type { Coverage } from "@/lib/history/model";
import { counted } from "@/lib/text/words";
import { isoTime } from "@/lib/time/moment";
import { Slider } from "./slider";
import { OLDER } from "./transitions-panel";
import { useScrubberScale } from "./use-scrubber-scale";

/** The delay before the address follows the slider. Browsers limit how often it may change. */
const SETTLE_MS = 120;

function goTo(time: number): void {
  editAddress({ at: isoTime(time), [OLDER]: null }, "replace");
}

/**
 * Returns the time that the slider shows, and a function that moves it. The address follows a
 * little later, so the dragged time is shown until the address has changed.
 */
function useDraggedTime(at: string): [time: number, drag: (time: number) => void] {
  const [dragged, setDragged] = useStateFor<number | null>(at, null);
  const settle = useDebouncedCallback(
    (time: number) => goTo(Math.min(time, Date.now())),
    SETTLE_MS,
  );

  function drag(time: number): void {
    setDragged(time);
    settle(time);
  }
  return [dragged ?? Date.parse(at), drag];
}

/** The field is uncontrolled, so that a time can be typed in parts. It follows any other change. */
function MomentField({ time }: { time: number }): ReactNode {
  const text = localInputOf(isoTime(time));
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (field.current && field.current.value !== text) field.current.value = text;
  }, [text, time]);
  return (
    <input
      ref={field}
      type="datetime-local"
      aria-label="Go to a moment"
      defaultValue={text}
      onChange={({ target: { value } }) => {
        // A year that is only partly typed is not yet a moment to go to.
        if (/^[12]\d{3}-/.test(value)) goTo(Date.parse(value));
      }}
      className="mt-1 h-8 rounded-full bg-well px-4"
    />
  );
}

/** A slider for the address's `at`, drawn over the traffic and the spans that were watched. */
export function Scrubber({ at, coverage }: { at: string; coverage: Coverage }): ReactNode {
  const zone = useLive((state) => state.zone);
  const { watches, retentionDays } = coverage;
  const { ranges, range, from, to, step, buckets, stepMs } = useScrubberScale(at, watches);
  const [time, drag] = useDraggedTime(at);
  const busiest = Math.max(1, ...buckets.map(({ total }) => total));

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
            {fullTime(isoTime(time), zone)}
          </p>
          <MomentField time={time} />
        </div>
        <div className="flex min-w-0 flex-1 flex-col gap-1">
          <Slider
            aria-label="Moment"
            aria-valuetext={fullTime(isoTime(time), zone)}
            min={from}
            max={to}
            step={step}
            value={time}
            onChange={({ target }) => drag(target.valueAsNumber)}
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
          <p className="caption flex flex-wrap justify-between gap-x-4">
            <span>{fullTime(isoTime(from), zone)}</span>
            <span className="max-md:order-last">
              {range === "watched" ? null : (
                <span className="pr-4 text-orange">Bars: messages</span>
              )}
              <span className="text-good">
                Green: watched, kept {counted(retentionDays, "day")}
              </span>
            </span>
            <span>{fullTime(isoTime(to), zone)}</span>
          </p>
        </div>
      </div>
    </Panel>
  );
}
