"use client";

import type { ReactNode } from "react";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { guideOf } from "@/components/records/format/guide";
import { listHref } from "@/components/records/format/hrefs";
import { RecordList } from "@/components/records/list/record-list";
import { useSummary } from "@/components/records/live/provider";
import { Aside, SplitScreen } from "@/components/ui/layout";

export function FacetsView(): ReactNode {
  const rows = useSummary("facets").map(({ facet, count }) => ({
    label: facet,
    count,
    href: listHref("records", { facets: facet }),
  }));
  return (
    <SplitScreen className="lg:grid-cols-[minmax(0,4fr)_minmax(0,5fr)_minmax(0,3fr)]">
      <Aside>
        <CountsPanel
          title="Facets in use"
          tone="peach"
          note="A facet is a label on a record. PSH is a library's subject headings."
          ignores="records"
          most={18}
          category="facet"
          unit="records"
          rows={rows}
          empty={guideOf("records").fills}
        />
      </Aside>
      <RecordList
        primary
        list="records"
        title="Classified records"
        tone="lilac"
        base={{ "facets.missing": "false" }}
      />
      <RecordList list="facets" title="Vocabulary" tone="blue" />
    </SplitScreen>
  );
}
