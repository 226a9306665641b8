"use client";

import type { ReactNode } from "react";
import { SeriesPanel } from "@/components/records/charts/series-panel";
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

export function Traffic({ className }: { className?: string }): ReactNode {
  return <SeriesPanel {...TRAFFIC} series={useSummary("traffic")} className={className} />;
}

export function AgentTraffic({ agent }: { agent: string }): ReactNode {
  const { data, problem } = useResource(
    "GET traffic",
    { query: { agent } },
    ({ before, after }) => {
      const record = after ?? before;
      return record?.kind === "messages" && [record.from, ...record.to].includes(agent);
    },
  );
  if (data) return <SeriesPanel {...TRAFFIC} series={data} base={{ agent }} />;
  return (
    <NotLoadedPanel
      title={TRAFFIC.title}
      tone={TRAFFIC.tone}
      className="min-h-56"
      problem={problem}
    />
  );
}
