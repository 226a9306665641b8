import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { Aside, Screen, Split } from "@/components/lcars/layout";
import { RecordList } from "@/components/list/record-list";
import { guideOf } from "@/components/record/guide";
import { HostsPanel } from "./hosts-panel";
import { Problems } from "./problems";

export function SourcesView(): ReactNode {
  return (
    <Screen>
      <Split>
        <RecordList
          primary
          list="sources"
          title="Sources"
          tone="blue"
          note={guideOf("sources").about}
        />
        <Aside>
          <HostsPanel />
          <Problems className="lg:max-h-2/3" />
          <BreakdownPanel list="sources" by="state" tone="lilac" />
          <BreakdownPanel list="sources" by="agent" tone="sand" />
        </Aside>
      </Split>
    </Screen>
  );
}
