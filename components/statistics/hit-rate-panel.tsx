"use client";

import type { ReactNode } from "react";
import { Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { having } from "@/components/list/params";
import { useSummary } from "@/components/live/provider";
import { listHref } from "@/components/record/hrefs";
import { counted, valueInWords } from "@/components/record/words";
import { judgePredictions, type Standing, TESTED } from "@/lib/statistics/predictions";
import { type RateRow, RateRows } from "./rate-rows";

function rowOf(label: string, standing: Standing, filter: Record<string, string>): RateRow {
  const query = new URLSearchParams(filter);
  for (const outcome of TESTED) query.append("outcome", outcome);
  return {
    label,
    href: listHref("predictions", query.toString()),
    tone: "good",
    rate: standing.confirmed,
    remark: standing.partly > 0 ? `(${standing.partly} partly)` : undefined,
  };
}

export function HitRatePanel(): ReactNode {
  const { overall, byDomain } = judgePredictions(useSummary("predictions"));
  const rows = byDomain
    .filter(({ confirmed }) => confirmed.cases > 0)
    .map((each) => rowOf(valueInWords(each.domain), each, having("domain", each.domain)));
  return (
    <Panel
      title="Hit rate"
      tone="peach"
      note={`Fully confirmed, of those tested. Left out, and not wrong: ${counted(overall.untested, "untested prediction")}.`}
    >
      {rows.length === 0 ? (
        <Notice title="No data">No prediction has been tested yet.</Notice>
      ) : (
        <RateRows unit="confirmed" rows={[rowOf("All domains", overall, {}), ...rows]} />
      )}
    </Panel>
  );
}
