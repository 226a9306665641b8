import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";
import { SideList } from "@/components/records/list/side-list";

export function LearningsView(): ReactNode {
  return (
    <KindView kind="learnings" title="Learnings" tone="peach">
      <BreakdownPanel list="learnings" by="type" tone="orange" />
      <BreakdownPanel list="learnings" by="stage" title="By function" tone="lilac" />
      <SideList list="lessons" title="The mesh’s lessons" tone="sand" />
    </KindView>
  );
}
