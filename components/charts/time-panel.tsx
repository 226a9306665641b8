"use client";

import type { ReactNode } from "react";
import type { Tone } from "@/components/lcars/tone";
import { touching } from "@/components/live/touching";
import { UnreadPanel } from "@/components/live/unread";
import { useResource } from "@/components/live/use-resource";
import { entryOf } from "@/lib/catalogue";
import type { Kind } from "@/lib/model/record";
import type { Range, Series } from "@/lib/summary";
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
