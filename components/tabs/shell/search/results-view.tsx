"use client";

import type { ReactNode } from "react";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { recordKeyOf } from "@/components/records/format/record-key";
import { RecordRow } from "@/components/records/format/record-row";
import { SearchBox } from "@/components/records/list/search-box";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { editAddress, useAddress } from "@/components/ui/address";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { scrollIntoSight } from "@/components/ui/scroll-into-sight";
import { Cap, Segment } from "@/components/ui/segment";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { SearchResults } from "@/lib/search/model";
import { formatNumber } from "@/lib/text/words";
import { MarkedText } from "./marked-text";
import { SyntaxPanel } from "./syntax-panel";
import { useSearch } from "./use-search";

const PAGE = 50;

function Hits({ found, skipped }: { found: SearchResults; skipped: number }): ReactNode {
  const { params, hrefWith } = useAddress();
  const { items, total, ranked, nextCursor } = found;
  if (ranked === 0) {
    return <Notice title="Nothing matches">Try fewer words, or remove a filter.</Notice>;
  }
  return (
    <>
      {/* On a phone, the list's top can be far from the buttons that turn its pages. */}
      <div
        key={skipped}
        ref={params.has("skip") ? scrollIntoSight : null}
        data-primary
        className="relative min-h-0 overflow-y-auto max-lg:max-h-[60dvh]"
      >
        <ul data-rows className="flex flex-col gap-1">
          {items.map(({ record, title, snippet }) => (
            <li key={recordKeyOf(record)}>
              <RecordRow record={record} showKind detail="" title={<MarkedText {...title} />}>
                {snippet ? (
                  <span className="text-muted">
                    <MarkedText {...snippet} />
                  </span>
                ) : null}
              </RecordRow>
            </li>
          ))}
        </ul>
      </div>
      <div className="flex flex-none items-center gap-1">
        <p role="status" className="flex-1 text-muted">
          {items.length > 0 ? `${skipped + 1} to ${skipped + items.length}` : "Past the last"} of{" "}
          {formatNumber(ranked)}
          {ranked < total ? " ranked. Each kind's bar leads to all its matches." : "."}
        </p>
        {skipped > 0 ? (
          <PillLink
            tone="sand"
            href={hrefWith({ skip: String(Math.max(0, Math.min(skipped, ranked) - PAGE)) })}
          >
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
  const { data, problem } = useSearch(q, PAGE, String(skipped));
  const blank = q.trim() === "";
  const found = blank || problem ? null : data;
  const kinds = (found?.kinds ?? []).map(({ kind, count, query }) => ({
    label: kindInfoOf(kind).noun[1],
    href: listHref(kind, query),
    count,
  }));

  return (
    <SplitScreen>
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
          <Hits key={q} found={found} skipped={skipped} />
        ) : blank ? (
          <Notice title="Search every record">
            Messages with their bodies, decisions, claims, lessons and the rest, the most relevant
            first. Ctrl+K does the same from any view.
          </Notice>
        ) : (
          <NotLoaded problem={problem} />
        )}
      </Panel>
      <Aside>
        {kinds.length > 0 ? (
          <CountsPanel
            title="By kind"
            tone="peach"
            most={12}
            category="kind"
            unit="matches"
            rows={kinds}
            empty="Nothing matches."
          />
        ) : null}
        <SyntaxPanel />
      </Aside>
    </SplitScreen>
  );
}
