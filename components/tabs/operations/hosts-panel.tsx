"use client";

import type { ReactNode } from "react";
import { HostList } from "@/components/records/controls/breaker/hosts";
import { useBreakerState } from "@/components/records/controls/breaker/use-breaker-state";
import { useIsMeshPaused } from "@/components/records/live/provider";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";

/** Renders nothing outside a cluster, where there are no hosts. */
export function HostsPanel(): ReactNode {
  const { data, problem } = useBreakerState(null);
  const pausing = useIsMeshPaused();
  if (!data || data.hosts.length === 0) return null;
  return (
    <Panel title="Hosts" tone="blue">
      {problem ? <Failure title="This may be out of date">{problem.message}</Failure> : null}
      <HostList hosts={data.hosts} pausing={pausing} />
    </Panel>
  );
}
