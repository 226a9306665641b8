"use client";

import type { ReactNode } from "react";
import { BudgetReading, shareOf } from "@/components/records/format/budget-reading";
import { guideOf } from "@/components/records/format/guide";
import { agentHref, listHref } from "@/components/records/format/hrefs";
import { AgentName } from "@/components/records/format/tags";
import { NoData } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";

const MOST_METERS = 8;

export function BudgetMeters(): ReactNode {
  const budgets = useSummary("agents").flatMap(({ id, budget }) =>
    budget ? [{ id, budget }] : [],
  );
  const shown =
    budgets.length > MOST_METERS
      ? budgets
          .toSorted((a, b) => (shareOf(b.budget) ?? 0) - (shareOf(a.budget) ?? 0))
          .slice(0, MOST_METERS)
      : budgets;
  const { about, fills } = guideOf("budgets");
  return (
    <Panel title="Budget spent" tone="sand" note={about}>
      {budgets.length === 0 ? <NoData>{fills}</NoData> : null}
      <div className="grid grid-cols-[fit-content(50%)_minmax(0,1fr)] gap-x-3 gap-y-2">
        {shown.map(({ id, budget }) => (
          <div key={id} className="contents">
            <Anchor href={agentHref(id)} className="caps text-label hover:underline">
              <AgentName name={id} />
            </Anchor>
            <BudgetReading budget={budget} />
          </div>
        ))}
      </div>
      {shown.length < budgets.length ? (
        <p className="text-muted">
          The {shown.length} nearest their cutoff, of{" "}
          <Anchor href={listHref("budgets")} className="underline">
            {budgets.length} budgets
          </Anchor>
          .
        </p>
      ) : null}
    </Panel>
  );
}
