"use client";

import type { ReactNode } from "react";
import { useAddress } from "@/components/lcars/address";
import { PillLink } from "@/components/lcars/pill";
import { OPEN, openHref } from "@/components/record/hrefs";
import type { Agent } from "@/lib/model/agent";
import { BREAKER } from "./breaker";

export function AgentControls({ agent }: { agent: Agent }): ReactNode {
  const address = useAddress();
  return (
    <div className="flex flex-wrap gap-1">
      <PillLink
        tone="warn"
        href={address.hrefWith({ [BREAKER]: `agent:${agent.id}`, [OPEN]: null })}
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
