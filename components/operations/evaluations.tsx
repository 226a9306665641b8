"use client";

import type { ReactNode } from "react";
import { crossTally } from "@/components/charts/chart";
import { ChartPanel } from "@/components/charts/chart-panel";
import { having } from "@/components/list/params";
import { useSummary } from "@/components/live/provider";
import { GLOSSARY } from "@/components/record/glossary";
import { guideOf } from "@/components/record/guide";
import { listHref } from "@/components/record/hrefs";
import { stateTone } from "@/components/record/tones";
import { valueInWords } from "@/components/record/words";

export function Evaluations(): ReactNode {
  const { series, rows } = crossTally(
    useSummary("actions"),
    ({ evaluatorTier: tier }) => ({
      label: `Tier ${valueInWords(tier)}`,
      href: listHref("actions", having("evaluatorTier", tier)),
    }),
    ({ evaluatorResult: result }) => ({
      label: valueInWords(result),
      tone: stateTone(result) ?? "lilac",
    }),
  );
  return (
    <ChartPanel
      title="Actions by tier"
      tone="peach"
      note={GLOSSARY.evaluatorTier}
      chart={{
        category: "evaluator tier",
        unit: "actions",
        series,
        rows: rows.toSorted((a, b) => (a.label < b.label ? -1 : 1)),
      }}
      empty={guideOf("actions").fills}
    />
  );
}
