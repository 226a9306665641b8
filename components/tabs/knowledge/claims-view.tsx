"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { CountFigure } from "@/components/records/list/count-figure";
import { KindView } from "@/components/records/list/kind-view";
import { useSummary } from "@/components/records/live/provider";

function Confidence(): ReactNode {
  const rows = useSummary("confidence").map(({ label, query, count, verified }) => ({
    label,
    href: listHref("claims", query),
    values: [verified, count - verified],
  }));
  return (
    <ChartPanel
      title="Confidence"
      ignores="claims"
      tone="peach"
      note="How sure the agent said it was, and whether the claim is verified."
      chart={{
        category: "stated confidence",
        unit: "claims",
        series: [
          { label: "verified", tone: "good" },
          { label: "unverified", tone: "lilac" },
        ],
        rows,
      }}
      empty="This fills when claims state a confidence."
    />
  );
}

export function ClaimsView(): ReactNode {
  return (
    <KindView
      kind="claims"
      title="Claims"
      tone="lilac"
      figures={
        <>
          <CountFigure kind="claims" query="verified=true" label="Verified" tone="good" />
          <CountFigure kind="claims" query="verified=false" label="Unverified" tone="lilac" />
          <CountFigure
            kind="claims"
            query="verified=false&refuted=false&confidence.from=0.9"
            label="Sure but unchecked"
            detail="confidence 0.9 or more"
            tone="rose"
          />
          <CountFigure
            kind="claims"
            query="confidence.missing=true"
            label="No confidence stated"
            tone="slate"
          />
        </>
      }
    >
      <Confidence />
      <BreakdownPanel list="claims" by="agent" tone="blue" />
    </KindView>
  );
}
