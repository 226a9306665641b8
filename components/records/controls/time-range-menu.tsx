"use client";

import { type ReactNode, useState } from "react";
import { ALL_TIME, timeRangeEdits, useTimeRange } from "@/components/records/format/time-range";
import { dayAndTime, localInputOf } from "@/components/records/format/time-words";
import { useLive, useSummary } from "@/components/records/live/provider";
import { editAddress } from "@/components/ui/address";
import { fieldPropsOf, Form, TextField } from "@/components/ui/field";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import { Pill } from "@/components/ui/pill";
import { SegmentButton } from "@/components/ui/segment";
import { DAY, HOUR, momentAfter } from "@/lib/time/moment";

const SPANS = [
  ["Last hour", HOUR],
  ["Last day", DAY],
  ["Last week", 7 * DAY],
] as const;

function typedMoment(text: string): string | null {
  return text === "" ? null : new Date(text).toJSON();
}

function RangeForm(): ReactNode {
  const range = useTimeRange();
  const horizon = useSummary("horizon");
  const now = useLive((state) => state.now);
  const [typed, setTyped] = useState({
    from: localInputOf(range.from),
    below: localInputOf(range.below),
  });
  const field = fieldPropsOf(typed, setTyped);
  const isBackwards = typed.from !== "" && typed.below !== "" && typed.below <= typed.from;

  function lookBack(spanMs: number): void {
    const end = horizon.historic ? Date.parse(horizon.at) : now;
    editAddress(
      timeRangeEdits({
        from: momentAfter(-spanMs, end),
        below: horizon.historic ? horizon.at : null,
      }),
    );
  }

  function apply(): void {
    if (isBackwards) return;
    editAddress(timeRangeEdits({ from: typedMoment(typed.from), below: typedMoment(typed.below) }));
  }

  return (
    <Form className="flex w-72 max-w-full flex-col gap-3" onSubmit={apply}>
      <div className="grid grid-cols-2 gap-1">
        {SPANS.map(([label, spanMs]) => (
          <FlyoutClose key={label} asChild>
            <Pill tone="lilac" onClick={() => lookBack(spanMs)}>
              {label}
            </Pill>
          </FlyoutClose>
        ))}
        <FlyoutClose asChild>
          <Pill tone="slate" onClick={() => editAddress(ALL_TIME)}>
            All time
          </Pill>
        </FlyoutClose>
      </div>
      <TextField label="From" type="datetime-local" {...field("from")} />
      <TextField label="Before" type="datetime-local" {...field("below")} />
      <p role="status" className={isBackwards ? "text-warn" : "text-muted"}>
        {isBackwards
          ? "The range must end after it begins."
          : "Times are local. A record with only a date counts if any of its day does. You can also drag across a chart."}
      </p>
      <Pill type="submit" className="self-end">
        Apply
      </Pill>
    </Form>
  );
}

/** Shows and sets the time range that the page's lists and charts share. */
export function TimeRangeMenu(): ReactNode {
  const { from, below } = useTimeRange();
  const zone = useLive((state) => state.zone);
  const ends = [from && `from ${dayAndTime(from, zone)}`, below && `to ${dayAndTime(below, zone)}`];
  const words = ends.filter(Boolean).join(" ") || "All time";
  return (
    <Flyout
      label="Time range"
      trigger={
        <SegmentButton
          tone={from || below ? "ink" : "peach"}
          aria-label={`Time range: ${words}`}
          className="justify-end max-md:px-2 lg:min-w-24"
        >
          <span className="md:hidden">Time</span>
          <span className="max-md:hidden">{words}</span>
        </SegmentButton>
      }
    >
      <RangeForm />
    </Flyout>
  );
}
