import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";
import { SideList } from "@/components/records/list/side-list";

export function PsqView(): ReactNode {
  return (
    <KindView kind="psq" title="PSQ status" tone="lilac">
      <BreakdownPanel
        list="psq"
        by="marker"
        tone="peach"
        note="The mark that the agent put beside each line."
      />
      <SideList
        list="messages"
        title="Messages on the PSQ"
        tone="orange"
        base={{ q: "psq" }}
        empty={{ title: "No data", text: "No message mentions the PSQ." }}
      />
    </KindView>
  );
}
