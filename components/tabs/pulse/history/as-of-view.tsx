"use client";

import { type ReactNode, useState } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useLive, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { TopologyPanel } from "@/components/tabs/pulse/topology";
import { useAddress } from "@/components/ui/address";
import { Figure, Figures } from "@/components/ui/figure";
import { Aside, Screen, Split } from "@/components/ui/layout";
import type { AsOf, HistoryPart } from "@/lib/history/model";
import { formatNumber } from "@/lib/text/words";
import { BASIS_TONES, BasisTag } from "./basis";
import { DatedActivity } from "./dated-activity";
import { momentParam } from "./moment-param";
import { ReadingsPanel } from "./readings-panel";
import { Scrubber } from "./scrubber";
import { TransitionsPanel } from "./transitions-panel";

const FIGURES = [
  ["messages", "Messages", "messages"],
  ["backlog", "Unprocessed", "messages"],
  ["openFlags", "Open flags", "flags"],
  ["unverifiedClaims", "Unverified claims", "claims"],
  ["decisions", "Decisions", "decisions"],
] as const;

function detailOf(part: HistoryPart<number>): string {
  if (part.basis === "none") return part.why;
  if (part.basis === "observed") return "Observed";
  return `Reconstructed${part.untimed > 0 ? `; up to ${formatNumber(part.untimed)} more lack a time` : ""}`;
}

function Picture({ then }: { then: AsOf }): ReactNode {
  const ever = useSummary("links");
  const by = { "at.below": new Date(Date.parse(then.at) + 1).toISOString() };
  return (
    <>
      <Figures>
        {FIGURES.map(([name, label, kind]) => {
          const part = then[name];
          return (
            <Figure
              key={name}
              label={label}
              value={part.basis === "none" ? null : formatNumber(part.value)}
              detail={detailOf(part)}
              tone={BASIS_TONES[part.basis]}
              href={listHref(kind, by)}
            />
          );
        })}
      </Figures>
      <Split className="lg:min-h-88! lg:grid-cols-[minmax(0,9fr)_minmax(0,12fr)_minmax(0,9fr)]">
        <Aside>
          <ReadingsPanel title="Agents" part={then.agents} none="No agent was known." />
          <ReadingsPanel title="Requests" part={then.approvals} none="None was waiting." />
          <ReadingsPanel title="Gates" part={then.gates} none="None was waiting." />
          <ReadingsPanel title="Pauses" part={then.pauses} none="Nothing was paused." />
          <ReadingsPanel title="Budgets" part={then.budgets} none="No agent had one on record." />
        </Aside>
        <TopologyPanel
          links={then.links}
          frame={ever}
          within={by}
          controls={<BasisTag basis="reconstructed" />}
          traffic={() => null}
        />
        {then.watch ? (
          <TransitionsPanel filters={by} />
        ) : (
          <DatedActivity title="Leading up" within={by} />
        )}
      </Split>
    </>
  );
}

/** A mesh that has fallen silent opens on its last hour, and any other on the present. */
export function AsOfView(): ReactNode {
  const { params } = useAddress();
  const horizon = useSummary("horizon");
  const [opened] = useState(useLive(({ now }) => now));
  const at =
    momentParam(params, "at") ?? (horizon.historic ? horizon.at : new Date(opened).toISOString());
  const coverage = useResource("GET history", {}, () => true);
  const { data, problem } = useResource("GET history/as-of", { query: { at } });
  return (
    <Screen>
      {coverage.data ? (
        <Scrubber at={at} coverage={coverage.data} />
      ) : (
        <NotLoaded problem={coverage.problem} />
      )}
      {data && !problem ? <Picture then={data} /> : <NotLoaded problem={problem} />}
    </Screen>
  );
}
