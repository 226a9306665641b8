"use client";

import type { ReactNode } from "react";
import { agentHref } from "@/components/records/format/hrefs";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { NoData } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";

const UNSTATED = <span className="text-muted">not stated</span>;

export function Schedules(): ReactNode {
  const scheduled = useSummary("agents").flatMap(({ id, schedule }) =>
    schedule ? [{ id, ...schedule }] : [],
  );
  return (
    <Panel title="Schedules" tone="lilac">
      {scheduled.length === 0 ? (
        <NoData>This fills when an agent’s mesh-state file has a schedule.</NoData>
      ) : (
        <table className="text-left tabular-nums [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-2 [&_td]:wrap-normal">
          <thead className="caps tracking-wider text-muted *:*:font-normal">
            <tr>
              <th>Agent</th>
              <th>Every</th>
              <th>Last run</th>
              <th>Next due</th>
            </tr>
          </thead>
          <tbody>
            {scheduled.map(({ id, intervalMinutes, lastSync, nextExpected }) => (
              <tr key={id} className="border-t border-rule">
                <th scope="row" className="caps text-label">
                  <Anchor href={agentHref(id)} className="hover:underline">
                    <AgentName name={id} />
                  </Anchor>
                </th>
                <td>{intervalMinutes === null ? UNSTATED : `${intervalMinutes} min`}</td>
                <td>{lastSync ? <Time at={lastSync} /> : UNSTATED}</td>
                <td>{nextExpected ? <Time at={nextExpected} /> : UNSTATED}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}
