"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { having } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { KindView } from "@/components/records/list/kind-view";
import { useSummary } from "@/components/records/live/provider";
import { tallyColumns } from "@/components/ui/charts/chart";
import { valueInWords } from "@/lib/text/words";
import { Cost } from "./cost";
import { Spending } from "./spending";

export function RunsView(): ReactNode {
  const agents = useSummary("agents");
  const byAgent = useSummary("runs").map((tallied) => ({
    ...tallied,
    label: valueInWords(tallied.agent),
    href: listHref("runs", having("agent", tallied.agent)),
  }));
  const costs = byAgent.flatMap(({ agent, label, href, cost }) =>
    cost === null ? [] : [{ label, href, count: cost, tone: agentTone(agents, agent) }],
  );
  return (
    <KindView kind="runs" title="Model runs" tone="blue">
      <Spending />
      <Cost />
      <ChartPanel
        title="Cost by agent"
        tone="peach"
        chart={tallyColumns({ category: "agent", unit: "cost, own units", tone: "peach" }, costs)}
        empty="No model run states a cost."
      />
      <ChartPanel
        title="Runs by agent"
        tone="lilac"
        chart={{
          category: "agent",
          unit: "runs",
          series: [
            { label: "failed", tone: "bad" },
            { label: "others", tone: "lilac" },
          ],
          rows: byAgent.map(({ label, href, runs, failed }) => ({
            label,
            href,
            values: [failed, runs - failed],
          })),
        }}
        empty="No model has run."
      />
    </KindView>
  );
}
