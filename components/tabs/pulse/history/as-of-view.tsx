"use client";

import { type ReactNode, useState } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useLive, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { TopologyPanel } from "@/components/tabs/pulse/topology";
import { useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { Figure, Figures } from "@/components/ui/figure";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { usePermalinkParams } from "@/components/ui/permalink";
import { type AsOf, type HistoryPart, PastFigure } from "@/lib/history/model";
import { formatNumber } from "@/lib/text/words";
import { inZone } from "@/lib/time/days";
import { isoTime, MINUTE, momentAfter } from "@/lib/time/moment";
import { BASIS_TONES, BasisTag } from "./basis";
import { DatedActivity } from "./dated-activity";
import { momentParam } from "./moment-param";
import { PastStatesPanel } from "./past-states-panel";
import { Scrubber } from "./scrubber";
import { TransitionsPanel } from "./transitions-panel";
import { UnreadMoment } from "./unread-moment";

const LABELS: Record<PastFigure, string> = {
  messages: "Messages",
  backlog: "Unprocessed",
  openFlags: "Open flags",
  unverifiedClaims: "Unverified claims",
  decisions: "Decisions",
};

/** A browser's clock can run this far ahead of the server's before its time counts as the future. */
const CLOCK_SKEW = 5 * MINUTE;

function detailOf(part: HistoryPart<number>, listed: number): string {
  if (part.basis === "none") return part.why;
  if (part.basis === "observed")
    return part.value === listed
      ? "Observed"
      : `Observed; today's records show ${formatNumber(listed)}`;
  return [
    "Reconstructed",
    part.sameDay > 0 && `up to ${formatNumber(part.sameDay)} more have only that day's date`,
    part.untimed > 0 && `up to ${formatNumber(part.untimed)} more lack a time`,
  ]
    .filter(Boolean)
    .join("; ");
}

function PastMesh({ past }: { past: AsOf }): ReactNode {
  const allLinks = useSummary("links");
  const within = { asOf: inZone(past.at, useSummary("mesh").timezone) };
  return (
    <>
      <Figures long>
        {PastFigure.options.map((name) => {
          const part = past[name];
          const { kind, query, total } = past.lists[name];
          return (
            <Figure
              key={name}
              label={LABELS[name]}
              value={part.basis === "none" ? null : formatNumber(part.value)}
              detail={detailOf(part, total)}
              tone={BASIS_TONES[part.basis]}
              href={listHref(kind, query)}
            />
          );
        })}
      </Figures>
      <Split className="lg:min-h-88! lg:grid-cols-[minmax(0,9fr)_minmax(0,12fr)_minmax(0,9fr)]">
        <Aside>
          <PastStatesPanel title="Agents" part={past.agents} none="No agent was known." />
          <PastStatesPanel title="Requests" part={past.approvals} none="None was waiting." />
          <PastStatesPanel title="Gates" part={past.gates} none="None was waiting." />
          <PastStatesPanel title="Pauses" part={past.pauses} none="Nothing was paused." />
          <PastStatesPanel title="Budgets" part={past.budgets} none="No agent had one on record." />
        </Aside>
        <TopologyPanel
          links={past.links}
          layoutLinks={allLinks}
          within={within}
          controls={<BasisTag basis="reconstructed" />}
        />
        {past.watch ? (
          <TransitionsPanel filters={{ "at.below": momentAfter(1, Date.parse(past.at)) }} />
        ) : (
          <DatedActivity title="Leading up" within={within} />
        )}
      </Split>
    </>
  );
}

/** A mesh that has fallen silent opens on its last hour, and any other on the present. */
export function AsOfView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const horizon = useSummary("horizon");
  const [opened] = useState(useLive(({ now }) => now));
  const asked = momentParam(params, "at", useSummary("mesh").timezone);
  const at = asked ?? (horizon.historic ? horizon.at : isoTime(opened));
  usePermalinkParams({ at });
  const coverage = useResource("GET history", {}, () => true);
  const { data, problem, stale } = useResource("GET history/as-of", { query: { at } });
  const isFuture = data && !stale && Date.parse(at) - Date.parse(data.at) > CLOCK_SKEW;
  return (
    <Screen>
      {asked ? null : <UnreadMoment written={params.get("at")} />}
      {coverage.data ? (
        <Scrubber at={at} coverage={coverage.data} />
      ) : (
        <NotLoaded problem={coverage.problem} />
      )}
      {isFuture ? (
        <Notice title="No data">
          That moment has not come yet.{" "}
          <Anchor href={hrefWith({ at: data.at })} className="underline">
            Go to the present
          </Anchor>
          .
        </Notice>
      ) : data && !problem ? (
        <PastMesh past={data} />
      ) : (
        <NotLoaded problem={problem} />
      )}
    </Screen>
  );
}
