"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { RecordList } from "@/components/records/list/record-list";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { HostsPanel } from "./hosts-panel";

export function SourcesView(): ReactNode {
  const seesAll = useSeesAllTiers();
  return (
    <SplitScreen>
      <RecordList primary list="sources" title="Sources" tone="blue" explained />
      <Aside>
        <HostsPanel />
        <RecordList
          list="problems"
          title="Problems"
          tone="peach"
          explained
          empty={seesAll ? { title: "Everything was read" } : undefined}
          className="lg:max-h-2/3"
        />
        <BreakdownPanel list="sources" by="state" tone="lilac" />
        <BreakdownPanel list="sources" by="agent" tone="sand" />
      </Aside>
    </SplitScreen>
  );
}
