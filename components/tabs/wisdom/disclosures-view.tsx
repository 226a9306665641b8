import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";

export function DisclosuresView(): ReactNode {
  return (
    <KindView kind="disclosures" title="Disclosures" tone="peach">
      <BreakdownPanel list="disclosures" by="category" tone="lilac" />
      <BreakdownPanel list="disclosures" by="agent" tone="blue" />
    </KindView>
  );
}
