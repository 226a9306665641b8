"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { SeriesPanel } from "@/components/records/charts/series-panel";
import { useWithinRange } from "@/components/records/format/time-range";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";

const TRAFFIC = {
  title: "Traffic",
  tone: "orange",
  kind: "messages",
  unit: "messages",
  empty: "No message was sent in this range.",
} as const;

/** The messages of the mesh, or those to and from one agent. */
export function Traffic({ agent, className }: { agent?: string; className?: string }): ReactNode {
  const filters = useWithinRange(agent ? { agent } : {}).toString();
  const whole = useSummary("traffic");
  const { data, problem } = useResource(
    "GET series",
    filters ? { query: `list=messages&${filters}` } : null,
    ({ before, after }) => {
      const record = after ?? before;
      return record?.kind === "messages" && (!agent || [record.from, ...record.to].includes(agent));
    },
  );
  const series = filters ? data : whole;
  if (series)
    return <SeriesPanel {...TRAFFIC} series={series} base={filters} className={className} />;
  return (
    <NotLoadedPanel
      title={TRAFFIC.title}
      tone={TRAFFIC.tone}
      className={clsx("min-h-56", className)}
      problem={problem}
    />
  );
}
