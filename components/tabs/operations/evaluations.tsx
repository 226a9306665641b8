"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { GLOSSARY } from "@/components/records/format/glossary";
import { guideOf } from "@/components/records/format/guide";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter } from "@/components/records/format/list-params";
import { useSummary } from "@/components/records/live/provider";
import { countsByTwoKeys } from "@/components/ui/charts/chart";
import { stateTone } from "@/lib/model/tags";
import { valueInWords } from "@/lib/text/words";

export function Evaluations(): ReactNode {
  const { series, rows } = countsByTwoKeys(
    useSummary("actions"),
    ({ evaluatorTier: tier }) => ({
      label: `Level ${valueInWords(tier)}`,
      href: listHref("actions", valueFilter("evaluatorTier", tier)),
    }),
    ({ evaluatorResult: result }) => ({
      label: valueInWords(result),
      tone: stateTone(result) ?? "lilac",
    }),
  );
  return (
    <ChartPanel
      title="Actions by review level"
      tone="peach"
      ignores="actions"
      note={GLOSSARY.evaluatorTier}
      chart={{
        category: "review level",
        unit: "actions",
        series,
        rows: rows.toSorted((a, b) => (a.label < b.label ? -1 : 1)),
      }}
      empty={guideOf("actions").fills}
    />
  );
}
