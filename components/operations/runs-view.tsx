"use client";

import type { ReactNode } from "react";
import { tally } from "@/components/charts/chart";
import { ChartPanel } from "@/components/charts/chart-panel";
import { KindView } from "@/components/list/kind-view";
import { having } from "@/components/list/params";
import { useSummary } from "@/components/live/provider";
import { listHref } from "@/components/record/hrefs";
import { agentTone } from "@/components/record/tones";
import { valueInWords } from "@/components/record/words";
import { Cost } from "./cost";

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
      <Cost />
      <ChartPanel
        title="Cost by agent"
        tone="peach"
        chart={tally({ category: "agent", unit: "cost, own units", tone: "peach" }, costs)}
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
