import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { TimePanel } from "@/components/records/charts/time-panel";
import { UnderminedPanel } from "@/components/records/controls/undermined";
import { CountFigure } from "@/components/records/list/count-figure";
import { KindView } from "@/components/records/list/kind-view";

export function DecisionsView(): ReactNode {
  return (
    <KindView
      kind="decisions"
      title="Decisions"
      tone="lilac"
      figures={
        <>
          <CountFigure kind="decisions" label="Decisions" detail="on record" tone="lilac" />
          <CountFigure kind="claims" query="verified=true" label="Verified claims" tone="good" />
          <CountFigure kind="triggers" query="fireCount.from=1" label="Have fired" tone="peach" />
          <CountFigure kind="memories" label="Memories" detail="on record" tone="blue" />
        </>
      }
    >
      <UnderminedPanel />
      <TimePanel kind="decisions" tone="orange" />
      <BreakdownPanel list="decisions" by="facets" tone="peach" most={12} />
      <BreakdownPanel list="decisions" by="agent" tone="blue" />
    </KindView>
  );
}
