import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { KindView } from "@/components/list/kind-view";

export function PsqView(): ReactNode {
  return (
    <KindView kind="psq" title="PSQ status" tone="lilac">
      <BreakdownPanel
        list="psq"
        by="marker"
        tone="peach"
        note="The mark that the agent put beside each line."
      />
      <BreakdownPanel list="psq" by="agent" tone="blue" />
    </KindView>
  );
}
