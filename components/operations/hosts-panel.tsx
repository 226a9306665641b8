"use client";

import type { ReactNode } from "react";
import { HostList, useBreakerState } from "@/components/control/hosts";
import { Failure } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { useSummary } from "@/components/live/provider";

/** Nothing on one machine, which has no collectors. */
export function HostsPanel(): ReactNode {
  const { data, trouble } = useBreakerState(null);
  const pausing = useSummary("pauses").some(({ agent }) => agent === null);
  if (!data || data.hosts.length === 0) return null;
  return (
    <Panel title="Hosts" tone="blue">
      {trouble ? <Failure title="This may be out of date">{trouble.message}</Failure> : null}
      <HostList hosts={data.hosts} pausing={pausing} />
    </Panel>
  );
}
