"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { having, withFilters } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { KindView } from "@/components/records/list/kind-view";
import { useListFilters } from "@/components/records/list/use-list-filters";
import { changesKind } from "@/components/records/live/changes-kind";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { tallyColumns } from "@/components/ui/charts/chart";
import { valueInWords } from "@/lib/text/words";
import { Cost } from "./cost";
import { Spending } from "./spending";

const COST_NOTE =
  "A budget unit is what an agent charges itself for a run, and is not money. Runs that were refused and never started are left out. A budget counts from its last reset, and by the agent's own rules, so its figure can differ.";

export function RunsView(): ReactNode {
  const agents = useSummary("agents");
  const filters = useListFilters("runs", "at");
  const filtered = useResource(
    "GET statistics/runs",
    filters ? { query: filters } : null,
    changesKind("runs"),
  );
  const own = filters ? filtered.data : null;
  const whole = useSummary("runs");
  const hrefOf = (agent: string | null, more = {}): string =>
    listHref("runs", withFilters(filters, { ...having("agent", agent), ...more }));
  const byAgent = (own?.runs ?? whole).map((tallied) => ({
    ...tallied,
    label: valueInWords(tallied.agent),
    href: hrefOf(tallied.agent),
  }));
  const costs = byAgent.flatMap(({ agent, label, cost }) =>
    cost === null
      ? []
      : [
          {
            label,
            href: hrefOf(agent, { started: "true" }),
            count: cost,
            tone: agentTone(agents, agent),
          },
        ],
  );
  return (
    <KindView kind="runs" title="Model runs" tone="blue">
      <Spending />
      {filtered.problem ? <NotLoaded problem={filtered.problem} /> : null}
      <Cost series={own?.cost} filters={filters} note={COST_NOTE} />
      <ChartPanel
        title="Cost by agent"
        tone="peach"
        chart={tallyColumns({ category: "agent", unit: "budget units", tone: "peach" }, costs)}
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
