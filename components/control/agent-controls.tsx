"use client";

import type { ReactNode } from "react";
import { useAddress } from "@/components/lcars/address";
import { PillLink } from "@/components/lcars/pill";
import { useSummary } from "@/components/live/provider";
import { OPEN, openHref } from "@/components/record/hrefs";
import type { Agent } from "@/lib/model/agent";
import { BREAKER } from "./breaker";

export function AgentControls({ agent }: { agent: Agent }): ReactNode {
  const address = useAddress();
  const hasOwnPause = useSummary("pauses").some((pause) => pause.agent === agent.id);
  const target = agent.paused && !hasOwnPause ? "mesh" : `agent:${agent.id}`;
  return (
    <div className="flex flex-wrap gap-1">
      <PillLink
        tone="warn"
        href={address.hrefWith({ [BREAKER]: target, [OPEN]: null })}
        className="min-w-28"
      >
        {agent.paused ? "Resume" : "Pause"}
      </PillLink>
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
