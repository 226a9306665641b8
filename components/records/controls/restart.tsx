import type { ReactNode } from "react";
import { breakerEdits, listHref, useOpenHref } from "@/components/records/format/hrefs";
import { useLive, useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { type Obstacle, obstaclesTo } from "@/lib/agents/restart";

/** Why an agent has stopped, and the steps that restart it. Renders nothing for a running agent. */
export function Restart({ agent: id }: { agent: string | null }): ReactNode {
  const { hrefWith } = useAddress();
  const openHref = useOpenHref();
  const agent = useSummary("agents").find((each) => each.id === id);
  const pauses = useSummary("pauses");
  const now = useLive((state) => state.now);
  const obstacles = agent ? obstaclesTo(agent, pauses, now) : [];
  if (!agent || obstacles.length === 0) return null;

  const ownBreaker = hrefWith(breakerEdits(agent.id));
  const budget = agent.budget && openHref({ kind: "budgets", id: agent.budget.id });
  const links: Record<Obstacle["cause"], Record<string, string | null>> = {
    "mesh-pause": { "Resume the mesh": hrefWith(breakerEdits(null)) },
    pause: { "Resume it": ownBreaker },
    sleep: { "Wake it": ownBreaker },
    held: { "Release it": budget },
    budget: { "Open its budget": budget },
    halt: {
      "Read its halt": listHref("approvals", { agent: agent.id, type: "halt" }),
      "Open its budget": budget,
    },
    silence: {
      "Its last acts": listHref("activity", { agent: agent.id }),
      Sources: listHref("sources"),
    },
  };

  return (
    <Panel title="To restart it" tone="warn">
      <ol data-rows className="flex flex-col gap-3">
        {obstacles.map(({ cause, why, remedy }, place) => (
          <li key={place} className="flex gap-3">
            <span
              aria-hidden
              className="caps w-6 flex-none bg-tone py-0.5 text-center text-label text-black"
            >
              {place + 1}
            </span>
            <div className="flex min-w-0 flex-col gap-1">
              <p className="font-medium">{why}</p>
              <p className="text-muted">{remedy}</p>
              <div className="mt-1 flex flex-wrap gap-1">
                {Object.entries(links[cause]).map(([label, href]) =>
                  href === null ? null : (
                    <PillLink key={label} data-row tone="sand" href={href}>
                      {label}
                    </PillLink>
                  ),
                )}
              </div>
            </div>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
