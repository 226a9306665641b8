"use client";

import type { ReactNode } from "react";
import { useListFilters } from "@/components/records/list/use-list-filters";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import type { Tone } from "@/components/ui/tone";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { SeriesPanel } from "./series-panel";

/** The records of one kind over time, by agent. */
export function TimePanel({ kind, tone }: { kind: Kind; tone: Tone }): ReactNode {
  const filters = useListFilters(kind, "at");
  const { data, problem } = useResource(
    "GET series",
    { query: `list=${kind}&${filters}` },
    changesKind(kind),
  );
  const unit = kindInfoOf(kind).noun[1];
  const panel = { title: "Over time", tone, className: "min-h-52" };
  return data ? (
    <SeriesPanel
      {...panel}
      series={data}
      kind={kind}
      base={filters}
      unit={unit}
      empty={`No ${unit} fall in this range.`}
    />
  ) : (
    <NotLoadedPanel {...panel} problem={problem} />
  );
}
