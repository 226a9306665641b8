"use client";

import { memo, type ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { agentHref, listHref } from "@/components/records/format/hrefs";
import { NoData } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { WithProfiles } from "@/components/records/psychometrics/card-line";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import { seriesTone } from "@/components/ui/tone";
import { type Agent, type AgentStatus, isKnownFirstHand } from "@/lib/model/kinds/agents";
import { stateTone } from "@/lib/model/tags";
import { AgentTile } from "./agent-tile";

/** This many cards fill two rows on a desktop. A larger mesh is listed by status instead. */
const MOST_CARDS = 10;
const WORST_FIRST: AgentStatus[] = ["halted", "stale", "degraded", "paused", "unknown", "nominal"];

const Name = memo(function Name({ agent: { id, colour, reason } }: { agent: Agent }): ReactNode {
  return (
    <Anchor
      href={agentHref(id)}
      title={reason}
      data-tone={seriesTone(colour)}
      className="caption bg-well px-2 py-0.5 text-tone hover:underline"
    >
      {id}
    </Anchor>
  );
});

function Cards({ agents }: { agents: Agent[] }): ReactNode {
  const heardOf = agents.filter((agent) => !isKnownFirstHand(agent));
  return (
    <>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(--spacing(54),1fr))] gap-x-6 gap-y-4">
        <WithProfiles>
          {agents.filter(isKnownFirstHand).map((agent) => (
            <AgentTile key={agent.id} agent={agent} />
          ))}
        </WithProfiles>
      </div>
      {heardOf.length > 0 ? (
        <div className="flex flex-wrap items-center gap-1">
          <p className="mr-2 text-muted">Only heard of, so their status is unknown:</p>
          {heardOf.map((agent) => (
            <Name key={agent.id} agent={agent} />
          ))}
        </div>
      ) : null}
    </>
  );
}

function ByStatus({ agents }: { agents: Agent[] }): ReactNode {
  return WORST_FIRST.map((status) => {
    const alike = agents.filter((agent) => agent.status === status);
    return alike.length === 0 ? null : (
      <div key={status} role="group" aria-label={status} className="flex gap-1 max-md:flex-col">
        <SegmentLink
          tone={stateTone(status)}
          href={listHref("agents", { status, retired: "false" })}
          className="items-start justify-end rounded-l-xl py-0.5 md:w-28"
        >
          {alike.length} {status}
        </SegmentLink>
        <div className="flex flex-wrap gap-1">
          {alike.map((agent) => (
            <Name key={agent.id} agent={agent} />
          ))}
        </div>
      </div>
    );
  });
}

export function Roster(): ReactNode {
  const all = useSummary("agents");
  const agents = all.filter(({ retired }) => !retired);
  const many = agents.filter(isKnownFirstHand).length > MOST_CARDS;
  return (
    <Panel
      title="Agents"
      tone="blue"
      controls={
        all.length > agents.length ? (
          <SegmentLink href={listHref("agents", { retired: "true" })}>
            {all.length - agents.length} retired
          </SegmentLink>
        ) : null
      }
    >
      {all.length === 0 ? <NoData>{guideOf("agents").fills}</NoData> : null}
      {many ? <ByStatus agents={agents} /> : <Cards agents={agents} />}
    </Panel>
  );
}
