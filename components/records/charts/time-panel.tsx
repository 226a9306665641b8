"use client";

import type { ReactNode } from "react";
import { UnreadPanel } from "@/components/records/live/not-loaded";
import { touching } from "@/components/records/live/touching";
import { useResource } from "@/components/records/live/use-resource";
import type { Tone } from "@/components/ui/tone";
import type { Range, Series } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";
import { entryOf } from "@/lib/records/catalogue";
import { SeriesPanel } from "./series-panel";

/** The records of one kind over time, by agent. */
export function TimePanel({ kind, tone }: { kind: Kind; tone: Tone }): ReactNode {
  const { data, trouble } = useResource<Record<Range, Series>>(
    `series?list=${kind}`,
    touching(kind),
  );
  const unit = entryOf(kind).noun[1];
  const panel = { title: "Over time", tone, className: "min-h-52" };
  return data ? (
    <SeriesPanel
      {...panel}
      series={data}
      kind={kind}
      unit={unit}
      empty={`No ${unit} fall in this range.`}
    />
  ) : (
    <UnreadPanel {...panel} trouble={trouble} />
  );
}
