"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { listHref } from "@/components/records/format/hrefs";
import { withFilters } from "@/components/records/format/list-params";
import { KindView } from "@/components/records/list/kind-view";
import { SideList } from "@/components/records/list/side-list";
import { useBreakdown } from "@/components/records/list/use-breakdown";
import { useTotal } from "@/components/records/list/use-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useAddress } from "@/components/ui/address";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import { INVARIANTS } from "@/lib/invariants/rules";
import { formatNumber } from "@/lib/text/words";

const RESULTS = [
  ["fail", "fail", "bad"],
  ["pass", "pass", "good"],
  ["n/a", "not applicable", "slate"],
] as const;

/** Uses the list's `source` filter, so that a trace can be scored apart from the mesh. */
function Scorecard(): ReactNode {
  const sources = useAddress().params.getAll("proposals.source").filter(Boolean);
  const within = sources.map((source) => ["source", source]);
  const { data, problem } = useBreakdown("proposals", "results", within);
  return (
    <Panel
      title="Scorecard"
      tone="sand"
      note={`Of ${sources.join(" and ") || "the mesh and every trace"}.`}
    >
      <NotLoaded problem={problem} answer={data} />
      {!data
        ? null
        : INVARIANTS.map(({ code, says }) => (
            <div key={code} role="group" aria-label={code} className="flex flex-col gap-1">
              <p>
                <span className="caps mr-2 text-label text-sand">{code}</span>
                {says}
              </p>
              <div className="flex h-6 gap-1">
                {RESULTS.map(([result, label, tone]) => {
                  const results = `${code} ${result}`;
                  const count = data.items.find(({ value }) => value === results)?.count ?? 0;
                  return (
                    <SegmentLink
                      key={result}
                      tone={count > 0 ? tone : "slate"}
                      href={listHref("proposals", withFilters(within, { results }))}
                      style={{ flexGrow: count }}
                      className="justify-end last:rounded-r-full"
                    >
                      {formatNumber(count)} {label}
                    </SegmentLink>
                  );
                })}
              </div>
            </div>
          ))}
    </Panel>
  );
}

export function InvariantsView(): ReactNode {
  const unread = useTotal("skipped", "agent.missing=true") ?? 0;
  return (
    <KindView kind="proposals" title="Proposals" tone="blue">
      <Scorecard />
      <BreakdownPanel list="proposals" by="source" title="By source" tone="lilac" />
      {unread > 0 ? (
        <SideList
          list="skipped"
          title="Skipped lines"
          tone="warn"
          base={{ "agent.missing": "true" }}
        />
      ) : null}
    </KindView>
  );
}
