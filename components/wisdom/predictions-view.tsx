"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { crossTally } from "@/components/charts/chart";
import { ChartPanel } from "@/components/charts/chart-panel";
import { CountFigure } from "@/components/list/count-figure";
import { KindView } from "@/components/list/kind-view";
import { having } from "@/components/list/params";
import { useSummary } from "@/components/live/provider";
import { guideOf } from "@/components/record/guide";
import { listHref } from "@/components/record/hrefs";
import { stateTone } from "@/components/record/tones";
import { inWords, valueInWords } from "@/components/record/words";
import { HitRatePanel } from "@/components/statistics/hit-rate-panel";

const OUTCOMES = ["confirmed", "partially-confirmed", "refuted", "untested"];

function RecordByDomain(): ReactNode {
  const cells = useSummary("predictions").toSorted(
    (a, b) => OUTCOMES.indexOf(a.outcome ?? "") - OUTCOMES.indexOf(b.outcome ?? ""),
  );
  const table = crossTally(
    cells,
    ({ domain }) => ({
      label: valueInWords(domain),
      href: listHref("predictions", having("domain", domain)),
    }),
    ({ outcome }) => ({ label: valueInWords(outcome), tone: stateTone(outcome) ?? "blue" }),
  );
  return (
    <ChartPanel
      title="Record by domain"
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
