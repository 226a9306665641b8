"use client";

import type { ReactNode } from "react";
import { AgentControls } from "@/components/records/controls/agent-controls";
import { Restart } from "@/components/records/controls/restart";
import { type Field, FieldList } from "@/components/records/drawer/fields";
import { guideOf } from "@/components/records/format/guide";
import { useOpenHref } from "@/components/records/format/hrefs";
import { NoData } from "@/components/records/format/no-data";
import { CountFigure } from "@/components/records/list/count-figure";
import { RecordList } from "@/components/records/list/record-list";
import { useSummary } from "@/components/records/live/provider";
import { WithProfiles } from "@/components/records/psychometrics/card-line";
import { Figures } from "@/components/ui/figure";
import { Aside, Columns, Screen, Split, Stack } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import { type Agent, agentNamed } from "@/lib/model/kinds/agents";
import { A2aCard } from "./a2a-card";
import { AgentTile } from "./agent-tile";
import { NamesPanel } from "./naming";
import { Topology } from "./topology";
import { Traffic } from "./traffic";

function Profile({ agent }: { agent: Agent }): ReactNode {
  const openHref = useOpenHref();
  const description = agent.description ?? agent.card?.description;
  const fields: Field[] = [
    ["role", agent.role],
    ["host", agent.host],
    ["aliases", agent.aliases],
    ["watched", agent.watched],
    ["autonomous", agent.autonomous],
    ["schedule", agent.schedule],
    ["schemaVersion", agent.schemaVersion],
  ];
  return (
    <Panel
      title="Profile"
      tone="blue"
      controls={<SegmentLink href={openHref(agent)}>Record</SegmentLink>}
    >
      {description ? <p>{description}</p> : null}
      <FieldList fields={fields} />
    </Panel>
  );
}

export function AgentView({ id }: { id: string }): ReactNode {
  const agent = agentNamed(useSummary("agents"), id);
  if (!agent) return <NoData title={`No agent named ${id}`}>{guideOf("agents").fills}</NoData>;
  const name = encodeURIComponent(agent.id);
  const own = `agent=${name}`;
  return (
    <Screen key={agent.id}>
      <Figures>
        <CountFigure kind="messages" query={`from=${name}`} label="Sent" tone="orange" />
        <CountFigure kind="messages" query={`to=${name}`} label="Received" tone="peach" />
        <CountFigure kind="flags" query={`${own}&resolved=false`} label="Open flags" tone="rose" />
        <CountFigure
          kind="claims"
          query={`${own}&verified=false`}
          label="Unverified"
          tone="lilac"
        />
        <CountFigure kind="actions" query={own} label="Actions" tone="blue" />
      </Figures>
      <Split className="lg:grid-cols-[minmax(0,3fr)_minmax(0,7fr)]">
        <Aside>
          <WithProfiles>
            <AgentTile agent={agent} />
          </WithProfiles>
          <Restart agent={agent.id} />
          <AgentControls agent={agent} />
          <Profile agent={agent} />
          <NamesPanel agent={agent} />
          <A2aCard agent={agent} />
        </Aside>
        <Stack>
          <Columns className="xl:grid-cols-2">
            <Traffic agent={agent.id} />
            <Topology around={agent.id} />
          </Columns>
          <RecordList
            primary
            list="activity"
            title="Activity"
            tone="lilac"
            base={{ agent: agent.id }}
            className="flex-1"
          />
        </Stack>
      </Split>
    </Screen>
  );
}
