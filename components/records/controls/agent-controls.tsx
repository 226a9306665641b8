"use client";

import type { ReactNode } from "react";
import { OPEN, openHref } from "@/components/records/format/hrefs";
import { useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { PillLink } from "@/components/ui/pill";
import type { Agent } from "@/lib/model/kinds/agents";
import { BREAKER } from "./breaker";
import { DirectiveLink } from "./directive";

export function AgentControls({ agent }: { agent: Agent }): ReactNode {
  const address = useAddress();
  const pauses = useSummary("pauses");
  const hasOwnPause = pauses.some((pause) => pause.agent === agent.id);
  const byMesh = agent.paused && !hasOwnPause && pauses.some((pause) => pause.agent === null);
  const target = byMesh ? "mesh" : `agent:${agent.id}`;
  return (
    <div className="flex flex-wrap gap-1">
      <PillLink
        tone="warn"
        href={address.hrefWith({ [BREAKER]: target, [OPEN]: null })}
        className="min-w-28"
      >
        {hasOwnPause || byMesh ? "Resume" : agent.paused ? "Wake" : "Pause"}
      </PillLink>
      {agent.watched ? <DirectiveLink label="Direct" to={[agent.id]} /> : null}
      {agent.budget ? (
        <PillLink
          tone="sand"
          href={openHref(address, { kind: "budgets", id: agent.budget.id })}
          className="min-w-28"
        >
          Budget
        </PillLink>
      ) : null}
    </div>
  );
}
