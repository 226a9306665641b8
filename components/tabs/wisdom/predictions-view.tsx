"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { guideOf } from "@/components/records/format/guide";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter } from "@/components/records/format/list-params";
import { CountFigure } from "@/components/records/list/count-figure";
import { KindView } from "@/components/records/list/kind-view";
import { useSummary } from "@/components/records/live/provider";
import { countsByTwoKeys } from "@/components/ui/charts/chart";
import { stateTone } from "@/lib/model/tags";
import { inWords, valueInWords } from "@/lib/text/words";
import { HitRatePanel } from "./hit-rate-panel";

const OUTCOMES = ["confirmed", "partially-confirmed", "refuted", "untested"];

function RecordByDomain(): ReactNode {
  const cells = useSummary("predictions").toSorted(
    (a, b) => OUTCOMES.indexOf(a.outcome ?? "") - OUTCOMES.indexOf(b.outcome ?? ""),
  );
  const table = countsByTwoKeys(
    cells,
    ({ domain }) => ({
      label: valueInWords(domain),
      href: listHref("predictions", valueFilter("domain", domain)),
    }),
    ({ outcome }) => ({ label: valueInWords(outcome), tone: stateTone(outcome) ?? "blue" }),
  );
  return (
    <ChartPanel
      title="Record by domain"
      ignores="predictions"
      tone="orange"
      most={10}
      chart={{ category: "domain", unit: "predictions", ...table }}
      empty={guideOf("predictions").fills}
    />
  );
}

export function PredictionsView(): ReactNode {
  return (
    <KindView
      kind="predictions"
      title="Predictions"
      tone="peach"
      figures={OUTCOMES.map((outcome) => (
        <CountFigure
          key={outcome}
          kind="predictions"
          query={`outcome=${outcome}`}
          label={inWords(outcome)}
          tone={stateTone(outcome)}
        />
      ))}
    >
      <HitRatePanel />
      <RecordByDomain />
      <BreakdownPanel list="predictions" by="likelihood" tone="lilac" />
    </KindView>
  );
}
