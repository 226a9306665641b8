"use client";

import type { ReactNode } from "react";
import { agentHref } from "@/components/records/format/hrefs";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { NoData } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { Panel } from "@/components/ui/panel";

const UNSTATED = <span className="text-muted">not stated</span>;
const timeOf = (at: string | null): ReactNode => (at ? <Time at={at} /> : UNSTATED);

export function Schedules(): ReactNode {
  const rows = useSummary("agents").flatMap(({ id, schedule }) => {
    if (!schedule) return [];
    const { intervalMinutes, lastSync, nextExpected } = schedule;
    const name = (
      <Anchor href={agentHref(id)} className="caps text-label whitespace-nowrap hover:underline">
        <AgentName name={id} />
      </Anchor>
    );
    const every = intervalMinutes === null ? UNSTATED : `${intervalMinutes}\u00a0min`;
    return [[name, every, timeOf(lastSync), timeOf(nextExpected)]];
  });
  return (
    <Panel title="Schedules" tone="lilac" className="[&_td]:wrap-normal">
      {rows.length === 0 ? (
        <NoData>This fills when an agent’s mesh-state file has a schedule.</NoData>
      ) : (
        <PlainTable whole heads={["Agent", "Every", "Last run", "Next due"]} rows={rows} />
      )}
    </Panel>
  );
}
