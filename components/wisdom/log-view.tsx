import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { TimePanel } from "@/components/charts/time-panel";
import { KindView } from "@/components/list/kind-view";
import { SideList } from "@/components/list/side-list";
import { GLOSSARY } from "@/components/record/glossary";

export function LogView(): ReactNode {
  return (
    <KindView kind="sessions" title="Session log" tone="peach">
      <TimePanel kind="sessions" tone="orange" />
      <BreakdownPanel
        list="sessions"
        by="flagged"
        title="Flagged"
        tone="rose"
        note={GLOSSARY.epistemicFlags}
      />
      <BreakdownPanel list="sessions" by="agent" tone="blue" />
      <SideList list="decisions" title="Latest decisions" tone="lilac" />
    </KindView>
  );
}
