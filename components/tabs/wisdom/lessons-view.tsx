"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { CountFigure } from "@/components/records/list/count-figure";
import { KindView } from "@/components/records/list/kind-view";
import { SideList } from "@/components/records/list/side-list";
import { useSummary } from "@/components/records/live/provider";

function PromotionScan(): ReactNode {
  const rows = useSummary("promotion").map(
    ({ patternType, lessons, graduated, seen, promotable }) => ({
      label: patternType,
      count: lessons,
      href: listHref("lessons", { patternType }),
      tone: promotable ? ("orange" as const) : ("slate" as const),
      remark: [
        promotable && `Promotable: seen ${seen} times`,
        graduated > 0 && `${graduated === lessons ? "all" : graduated} graduated`,
      ]
        .filter(Boolean)
        .join(", "),
    }),
  );
  return (
    <CountsPanel
      title="Promotion scan"
      tone="orange"
      ignores="lessons"
      note="A pattern is ready to become a rule once its lessons that have not graduated were seen three times, counting recurrences."
      category="pattern"
      unit="lessons"
      rows={rows}
      empty="This fills when lessons name their pattern type."
    />
  );
}

export function LessonsView(): ReactNode {
  const { learnings } = useSummary("counts");
  return (
    <KindView
      kind="lessons"
      title="Lessons"
      tone="peach"
      figures={
        <>
          <CountFigure kind="lessons" label="Lessons" detail="on record" tone="peach" />
          <CountFigure kind="lessons" query="recurrence.from=2" label="Recurring" tone="orange" />
          <CountFigure kind="predictions" query="outcome=confirmed" label="Confirmed" tone="good" />
          <CountFigure kind="predictions" query="outcome=refuted" label="Refuted" tone="rose" />
        </>
      }
    >
      <PromotionScan />
      <BreakdownPanel list="lessons" by="domain" tone="lilac" />
      {learnings ? <SideList list="learnings" title="Learnings" tone="sand" /> : null}
    </KindView>
  );
}
