"use client";

import type { ReactNode } from "react";
import { breakerEdits, useOpenHref } from "@/components/records/format/hrefs";
import { useIsMeshPaused, useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { PillLink } from "@/components/ui/pill";
import type { Agent } from "@/lib/model/kinds/agents";
import { DirectiveLink } from "./directive";

export function AgentControls({ agent }: { agent: Agent }): ReactNode {
  const { hrefWith } = useAddress();
  const openHref = useOpenHref();
  const hasOwnPause = useSummary("pauses").some((pause) => pause.agent === agent.id);
  const byMesh = useIsMeshPaused() && agent.paused && !hasOwnPause;
  return (
    <div className="flex flex-wrap gap-1">
      <PillLink
        tone="warn"
        href={hrefWith(breakerEdits(byMesh ? null : agent.id))}
        className="min-w-28"
      >
        {hasOwnPause || byMesh ? "Resume" : agent.paused ? "Wake" : "Pause"}
      </PillLink>
      {agent.watched ? <DirectiveLink label="Direct" to={[agent.id]} /> : null}
      {agent.budget ? (
        <PillLink
          tone="sand"
          href={openHref({ kind: "budgets", id: agent.budget.id })}
          className="min-w-28"
        >
          Budget
        </PillLink>
      ) : null}
    </div>
  );
}
