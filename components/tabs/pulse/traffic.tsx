"use client";

import type { ReactNode } from "react";
import { SeriesPanel } from "@/components/records/charts/series-panel";
import { UnreadPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import type { Summary } from "@/lib/live/summary";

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
  const { data, trouble } = useResource<Summary["traffic"]>(
    `traffic?agent=${encodeURIComponent(agent)}`,
    ({ before, after }) => {
      const record = after ?? before;
      return record?.kind === "messages" && [record.from, ...record.to].includes(agent);
    },
  );
  if (data) return <SeriesPanel {...TRAFFIC} series={data} base={{ agent }} />;
  return (
    <UnreadPanel title={TRAFFIC.title} tone={TRAFFIC.tone} className="min-h-56" trouble={trouble} />
  );
}
