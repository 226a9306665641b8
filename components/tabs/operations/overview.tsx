"use client";

import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { CountFigure } from "@/components/records/list/count-figure";
import { RecordList } from "@/components/records/list/record-list";
import { SideList } from "@/components/records/list/side-list";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Figures } from "@/components/ui/figure";
import { Aside, Screen, Split, Stack } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { BudgetMeters } from "./budget-meters";
import { Cost } from "./cost";
import { Evaluations } from "./evaluations";
import { HostsPanel } from "./hosts-panel";
import { Problems } from "./problems";
import { Schedules } from "./schedules";

const KINDS: Kind[] = ["gates", "runs", "incidents", "observations"];

/** Kinds without records share one panel, which leaves more room for the other kinds. */
function Unreported({ kinds }: { kinds: Kind[] }): ReactNode {
  return (
    <Panel title="Not on record" tone="slate">
      <dl className="grid gap-x-6 gap-y-1 lg:grid-cols-3">
        {kinds.map((kind) => {
          const { home, fills } = guideOf(kind);
          return (
            <div key={kind} className="flex gap-3">
              <dt className="flex w-28 flex-none">
                <Anchor
                  href={home}
                  className="key caps flex flex-1 items-end justify-end px-2 py-1 text-label"
                >
                  {kindInfoOf(kind).noun[1]}
                </Anchor>
              </dt>
              <dd className="py-1 text-muted">{fills}</dd>
            </div>
          );
        })}
      </dl>
    </Panel>
  );
}

export function OperationsOverview(): ReactNode {
  const counts = useSummary("counts");
  const pending = useSummary("pendingApprovals");
  // The list of sources is left out when requests and problems both need the room.
  const crowded = pending > 0 && Boolean(counts.problems);
  const unreported = KINDS.filter((kind) => !counts[kind]);
  return (
    <Screen>
      <Figures>
        <CountFigure
          kind="gates"
          query="status=waiting"
          label="Gates waiting"
          tone="good"
          alarm="warn"
        />
        <CountFigure
          kind="budgets"
          query="exhausted=true"
          label="Budgets spent"
          tone="good"
          alarm="bad"
        />
        <CountFigure
          kind="actions"
          query="evaluatorResult=blocked"
          label="Actions blocked"
          tone="peach"
        />
        <CountFigure kind="runs" query="failed=true" label="Runs failed" tone="orange" />
        <CountFigure
          kind="sources"
          query="state=failing"
          label="Sources failing"
          tone="good"
          alarm="bad"
        />
      </Figures>
      <Split className="lg:grid-cols-3">
        <Stack>
          {pending > 0 ? (
            <RecordList
              plain
              flows
              list="approvals"
              title="Waiting for you"
              tone="sand"
              base={{ status: "pending" }}
              className="lg:max-h-1/2 lg:flex-initial"
            />
          ) : null}
          {counts.gates ? (
            <RecordList
              primary
              plain
              list="gates"
              title="Waiting gates"
              tone="blue"
              note={guideOf("gates").about}
              base={{ status: "waiting", sort: "timeoutAt" }}
              empty={{ title: "Nobody is waiting", text: "Every gate on record has closed." }}
              className="lg:max-h-1/2 lg:flex-initial"
            />
          ) : null}
          {counts.problems ? <Problems plain className="lg:max-h-1/2 lg:flex-initial" /> : null}
          {crowded ? null : <SideList list="sources" title="Sources" tone="lilac" />}
        </Stack>
        <Aside>
          <HostsPanel />
          <BudgetMeters />
          <Schedules />
          {counts.observations ? (
            <SideList list="observations" title="Observations" tone="blue" />
          ) : null}
        </Aside>
        <Aside>
          {counts.runs ? <Cost className="grow" /> : null}
          <Evaluations />
          {counts.actions && !counts.runs ? (
            <SideList list="actions" title="Latest actions" tone="orange" />
          ) : null}
        </Aside>
      </Split>
      {unreported.length > 0 ? <Unreported kinds={unreported} /> : null}
    </Screen>
  );
}
