"use client";

import type { ReactNode } from "react";
import { type RateRow, RateRows } from "@/components/records/charts/rate-rows";
import { useNoteIgnoring } from "@/components/records/charts/use-note-ignoring";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter } from "@/components/records/format/list-params";
import { NoData } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { Panel } from "@/components/ui/panel";
import { judgePredictions, type PredictionCounts, TESTED } from "@/lib/statistics/predictions";
import { counted, valueInWords } from "@/lib/text/words";

function rowOf(label: string, standing: PredictionCounts, filter: Record<string, string>): RateRow {
  const query = new URLSearchParams(filter);
  for (const outcome of TESTED) query.append("outcome", outcome);
  return {
    label,
    href: listHref("predictions", query),
    tone: "good",
    rate: standing.confirmed,
    remark: standing.partly > 0 ? `(${standing.partly} partly)` : undefined,
  };
}

export function HitRatePanel(): ReactNode {
  const { overall, byDomain } = judgePredictions(useSummary("predictions"));
  const rows = byDomain
    .filter(({ confirmed }) => confirmed.cases > 0)
    .map((each) => rowOf(valueInWords(each.domain), each, valueFilter("domain", each.domain)));
  return (
    <Panel
      title="Hit rate"
      tone="peach"
      note={useNoteIgnoring(
        "predictions",
        `Fully confirmed, of those tested. Left out, and not wrong: ${counted(overall.untested, "untested prediction")}${overall.unknown > 0 ? `, and ${overall.unknown} with no known outcome` : ""}.`,
      )}
    >
      {rows.length === 0 ? (
        <NoData>No prediction has been tested yet.</NoData>
      ) : (
        <RateRows unit="confirmed" rows={[rowOf("All domains", overall, {}), ...rows]} />
      )}
    </Panel>
  );
}
