import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { TimePanel } from "@/components/records/charts/time-panel";
import { GLOSSARY } from "@/components/records/format/glossary";
import { KindView } from "@/components/records/list/kind-view";
import { SideList } from "@/components/records/list/side-list";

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
