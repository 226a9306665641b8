"use client";

import type { ReactNode } from "react";
import { ChartPanel, CountsPanel } from "@/components/records/charts/chart-panel";
import { SeriesPanel } from "@/components/records/charts/series-panel";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter, withFilters } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { KindView } from "@/components/records/list/kind-view";
import { useListFilters } from "@/components/records/list/use-list-filters";
import { NotLoaded, NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { valueInWords } from "@/lib/text/words";
import { Spending } from "./spending";

const COST_NOTE =
  "A budget unit is what an agent charges itself for a run, and is not money. Runs that were refused and never started are left out. A budget counts from its last reset, and by the agent's own rules, so its figure can differ.";

/** The charts of budget units and of runs, for the runs that pass the list's filters. */
function RunCharts(): ReactNode {
  const agents = useSummary("agents");
  const filters = useListFilters("runs", "at");
  const filtered = useResource(
    "GET statistics/runs",
    filters ? { query: filters } : null,
    changesKind("runs"),
  );
  const unfiltered = { runs: useSummary("runs"), cost: useSummary("cost") };
  const statistics = filters ? filtered.data : unfiltered;
  if (!statistics) return <NotLoadedPanel title="Cost" tone="orange" problem={filtered.problem} />;

  const { runs: totals, cost } = statistics;
  const hrefOf = (agent: string | null, more = {}): string =>
    listHref("runs", withFilters(filters, { ...valueFilter("agent", agent), ...more }));
  const byAgent = totals.map((total) => ({
    ...total,
    label: valueInWords(total.agent),
    href: hrefOf(total.agent),
  }));
  const costs = byAgent.flatMap(({ agent, label, cost: count }) => {
    const href = hrefOf(agent, { started: "true" });
    return count === null ? [] : { label, href, count, tone: agentTone(agents, agent) };
  });
  return (
    <>
      {filtered.problem ? <NotLoaded problem={filtered.problem} /> : null}
      <SeriesPanel
        title="Cost"
        tone="orange"
        kind="runs"
        unit="budget units"
        note={COST_NOTE}
        series={cost}
        base={withFilters(filters, { started: "true" })}
        empty="No model run in this range states a cost in budget units."
      />
      <CountsPanel
        title="Cost by agent"
        tone="peach"
        category="agent"
        unit="budget units"
        rows={costs}
        empty="No model run in the list states a cost in budget units."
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
        empty="The list holds no model run."
      />
    </>
  );
}

export function RunsView(): ReactNode {
  return (
    <KindView kind="runs" title="Model runs" tone="blue">
      <Spending />
      <RunCharts />
    </KindView>
  );
}
