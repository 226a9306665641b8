import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { guideOf } from "@/components/records/format/guide";
import { RecordList } from "@/components/records/list/record-list";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { HostsPanel } from "./hosts-panel";

export function SourcesView(): ReactNode {
  const problems = guideOf("problems");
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
          <RecordList
            list="problems"
            title="Problems"
            tone="peach"
            note={problems.about}
            empty={{ title: "Everything was read", text: problems.fills }}
            className="lg:max-h-2/3"
          />
          <BreakdownPanel list="sources" by="state" tone="lilac" />
          <BreakdownPanel list="sources" by="agent" tone="sand" />
        </Aside>
      </Split>
    </Screen>
  );
}
