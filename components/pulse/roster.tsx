"use client";

import type { ReactNode } from "react";
import { Anchor } from "@/components/lcars/anchor";
import { Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { seriesTone } from "@/components/lcars/tone";
import { useSummary } from "@/components/live/provider";
import { WithProfiles } from "@/components/psychometrics/card-line";
import { guideOf } from "@/components/record/guide";
import { agentHref } from "@/components/record/hrefs";
import type { Agent } from "@/lib/model/agent";
import { AgentCard } from "./agent-card";

function isKnownFirstHand(agent: Agent): boolean {
  return agent.watched || agent.at !== null;
}

export function Roster(): ReactNode {
  const agents = useSummary("agents");
  const heardOf = agents.filter((agent) => !isKnownFirstHand(agent));
  return (
    <Panel title="Agents" tone="blue">
      {agents.length === 0 ? <Notice title="No data">{guideOf("agents").fills}</Notice> : null}
      <div className="grid grid-cols-[repeat(auto-fit,minmax(--spacing(54),1fr))] gap-x-6 gap-y-4">
        <WithProfiles>
          {agents.filter(isKnownFirstHand).map((agent) => (
            <AgentCard key={agent.id} agent={agent} />
          ))}
        </WithProfiles>
      </div>
      {heardOf.length > 0 ? (
        <div className="flex flex-wrap items-center gap-1">
          <p className="mr-2 text-muted">Only heard of, so their status is unknown:</p>
          {heardOf.map(({ id, colour, reason }) => (
            <Anchor
              key={id}
              href={agentHref(id)}
              title={reason}
              data-tone={seriesTone(colour)}
              className="key caps rounded-full px-3 py-0.5"
            >
              {id}
            </Anchor>
          ))}
        </div>
      ) : null}
    </Panel>
  );
}
