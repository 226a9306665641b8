"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { CountFigure } from "@/components/records/list/count-figure";
import { useSummary } from "@/components/records/live/provider";
import { Figures } from "@/components/ui/figure";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { UNATTRIBUTED } from "@/lib/live/summary";
import { DebtCurvePanel } from "./debt-curve-panel";
import { DebtGrowth } from "./debt-growth";
import { BurnDownPanel } from "./triage/burn-down";
import { DebtList } from "./triage/debt-list";

const OPEN_FLAGS = {
  list: "flags",
  base: { resolved: "false" },
  unit: "open flags",
  missing: UNATTRIBUTED,
  most: 5,
} as const;

export function DebtView(): ReactNode {
  const debt = useSummary("debt");
  const { historic } = useSummary("horizon");
  const byAge = debt.byAge.map((band) => ({ ...band, href: listHref("flags", band.query) }));

  return (
    <Screen>
      <Figures>
        <CountFigure kind="flags" query="resolved=false" label="Open" tone="rose" />
        <CountFigure kind="flags" query="resolved=true" label="Closed" tone="good" />
        <CountFigure kind="claims" query="closed=false" label="Open claims" tone="lilac" />
        <CountFigure kind="sessions" query="flagged=true" label="Logs with flags" tone="peach" />
      </Figures>
      <Split>
        <DebtList />
        <Aside>
          <BurnDownPanel />
          <DebtGrowth by="agent" />
          <DebtGrowth by="session" />
          <DebtCurvePanel />
          <BreakdownPanel {...OPEN_FLAGS} by="agent" tone="blue" />
          <BreakdownPanel {...OPEN_FLAGS} by="session" tone="lilac" />
          <CountsPanel
            title="By age"
            ignores="flags"
            tone="peach"
            note={`From the flag's message to ${historic ? "the mesh's last activity" : "now"}. A date alone counts from the end of its day.`}
            category="age"
            unit={OPEN_FLAGS.unit}
            rows={byAge}
            empty="No flag is open."
          />
        </Aside>
      </Split>
    </Screen>
  );
}
