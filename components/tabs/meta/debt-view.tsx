"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { having } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { CountFigure } from "@/components/records/list/count-figure";
import { useSummary } from "@/components/records/live/provider";
import { tallyColumns } from "@/components/ui/charts/chart";
import { Figures } from "@/components/ui/figure";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { OTHER_SESSIONS, UNATTRIBUTED } from "@/lib/live/summary";
import { DebtCurvePanel } from "./debt-curve-panel";
import { DebtGrowth } from "./debt-growth";
import { BurnDownPanel } from "./triage/burn-down";
import { DebtList } from "./triage/debt-list";

const NO_DEBT = "No flag is open.";

function openFlagsOf(column: string, name: string): string {
  const value = name === UNATTRIBUTED ? null : name;
  return listHref("flags", { resolved: "false", ...having(column, value) });
}

export function DebtView(): ReactNode {
  const debt = useSummary("debt");
  const agents = useSummary("agents");
  const { historic } = useSummary("horizon");
  const unit = "open flags";
  const byAge = debt.byAge.map((band) => ({ ...band, href: listHref("flags", band.query) }));
  const byAgent = debt.byAgent.map(({ agent, open }) => ({
    label: agent,
    count: open,
    tone: agentTone(agents, agent),
    href: openFlagsOf("agent", agent),
  }));
  const bySession = debt.bySession.map(({ session, open }) => ({
    label: session,
    count: open,
    href:
      session === OTHER_SESSIONS
        ? listHref("transport-sessions", { sort: "-openFlags" })
        : openFlagsOf("session", session),
  }));

  return (
    <Screen>
      <Figures>
        <CountFigure kind="flags" query="resolved=false" label="Open" tone="rose" />
        <CountFigure kind="flags" query="resolved=true" label="Closed" tone="good" />
        <CountFigure kind="claims" query="closed=false" label="Open claims" tone="lilac" />
        <CountFigure kind="sessions" query="flagged=true" label="Flagged" tone="peach" />
      </Figures>
      <Split>
        <DebtList />
        <Aside>
          <BurnDownPanel />
          <DebtGrowth by="agent" />
          <DebtGrowth by="session" />
          <DebtCurvePanel />
          <ChartPanel
            title="By agent"
            tone="blue"
            most={5}
            chart={tallyColumns({ category: "agent", unit, tone: "blue" }, byAgent)}
            empty={NO_DEBT}
          />
          <ChartPanel
            title="By session"
            tone="lilac"
            most={5}
            chart={tallyColumns({ category: "session", unit, tone: "lilac" }, bySession)}
            empty={NO_DEBT}
          />
          <ChartPanel
            title="By age"
            tone="peach"
            note={`From the flag's message to ${historic ? "the mesh's last message" : "now"}.`}
            chart={tallyColumns({ category: "age", unit, tone: "peach" }, byAge)}
            empty={NO_DEBT}
          />
        </Aside>
      </Split>
    </Screen>
  );
}
