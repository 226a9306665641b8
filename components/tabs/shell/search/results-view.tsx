"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { formatNumber } from "@/components/records/format/words";
import { keyOf } from "@/components/records/list/rows";
import { SearchBox } from "@/components/records/list/search-box";
import { Unread } from "@/components/records/live/not-loaded";
import { editAddress, useAddress } from "@/components/ui/address";
import { tally } from "@/components/ui/charts/chart";
import { ChartPanel } from "@/components/ui/charts/chart-panel";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { Cap, Segment } from "@/components/ui/segment";
import { entryOf } from "@/lib/records/catalogue";
import type { Found } from "@/lib/search/model";
import { HitRow } from "./hit-row";
import { SyntaxPanel } from "./syntax-panel";
import { useSearch } from "./use-search";

const PAGE = 50;

function Hits({ found, skipped }: { found: Found; skipped: number }): ReactNode {
  const { hrefWith } = useAddress();
  const { items, total, ranked, nextCursor } = found;
  if (items.length === 0) {
    return <Notice title="Nothing matches">Try fewer words, or remove a filter.</Notice>;
  }
  return (
    <>
      <div key={skipped} data-primary className="relative min-h-0 overflow-y-auto">
        <ul data-rows className="flex flex-col gap-1">
          {items.map((hit) => (
            <li key={keyOf(hit.record)}>
              <HitRow {...hit} />
            </li>
          ))}
        </ul>
      </div>
      <div className="flex flex-none items-center gap-1">
        <p role="status" className="flex-1 text-muted">
          {skipped + 1} to {skipped + items.length} of {formatNumber(ranked)}
          {ranked < total ? " ranked. Each kind's bar leads to all its matches." : "."}
        </p>
        {skipped > 0 ? (
          <PillLink tone="sand" href={hrefWith({ skip: String(Math.max(0, skipped - PAGE)) })}>
            Previous
          </PillLink>
        ) : null}
        {nextCursor === null ? null : (
          <PillLink tone="sand" href={hrefWith({ skip: nextCursor })}>
            Next
          </PillLink>
        )}
      </div>
    </>
  );
}

export function ResultsView(): ReactNode {
  const { params } = useAddress();
  const q = params.get("q") ?? "";
  const skipped = Math.max(0, Math.trunc(Number(params.get("skip"))) || 0);
  const { data, trouble } = useSearch(q, PAGE, String(skipped));
  const blank = q.trim() === "";
  const found = blank || trouble ? null : data;
  const kinds = (found?.kinds ?? []).map(({ kind, count, query }) => ({
    label: entryOf(kind).noun[1],
    href: listHref(kind, query),
    count,
  }));

  return (
    <Screen>
      <Split>
        <Panel
          title="Results"
          tone="blue"
          className="lg:min-h-0"
          controls={found ? <Segment data-total>{formatNumber(found.total)}</Segment> : null}
        >
          <div className="flex flex-none gap-1">
            <SearchBox
              label="Search every record"
              value={q}
              onSearch={(text) => editAddress({ q: text || null, skip: null }, "replace")}
            />
            <Cap side="right" />
          </div>
          {found?.notes.map((note) => (
            <p key={note} className="text-warn">
              {note}
            </p>
          ))}
          {found ? (
            <Hits found={found} skipped={skipped} />
          ) : blank ? (
            <Notice title="Search every record">
              Messages with their bodies, decisions, claims, lessons and the rest, the most relevant
              first. Ctrl+K does the same from any view.
            </Notice>
          ) : (
            <Unread trouble={trouble} />
          )}
        </Panel>
        <Aside>
          {kinds.length > 0 ? (
            <ChartPanel
              title="By kind"
              tone="peach"
              most={12}
              chart={tally({ category: "kind", unit: "matches", tone: "peach" }, kinds)}
              empty="Nothing matches."
            />
          ) : null}
          <SyntaxPanel />
        </Aside>
      </Split>
    </Screen>
  );
}
