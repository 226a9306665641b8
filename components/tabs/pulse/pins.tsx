"use client";

import type { ReactNode } from "react";
import { ResultPlot } from "@/components/records/charts/result-plot";
import { ResultTable } from "@/components/records/charts/result-table";
import { useOpenHref } from "@/components/records/format/hrefs";
import { draftOf, sqlHref } from "@/components/records/format/query-address";
import { RecordList } from "@/components/records/list/record-list";
import { NotLoaded, NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { changesKind, usePage, useResource } from "@/components/records/live/use-resource";
import { Columns } from "@/components/ui/layout";
import { Panel, type PanelProps } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import { isListName } from "@/lib/list/name";
import type { Pin } from "@/lib/model/kinds/pins";
import { plotOf } from "@/lib/sql/chart";
import { ChartedQuery } from "@/lib/sql/model";

/** Each run of a query takes a process, so a pinned query is run again no more often than this. */
const QUERY_REST_MS = 10_000;

function PinnedQuery({
  query,
  controls,
  ...panel
}: { query: ChartedQuery } & Omit<PanelProps, "children">): ReactNode {
  const { data, problem } = useResource(
    "POST sql",
    { body: query, restMs: QUERY_REST_MS },
    () => true,
  );
  const href = sqlHref(draftOf(query), query.chart);
  const plot = data && query.chart && plotOf(data, query.chart);
  return (
    <Panel
      {...panel}
      note={data?.notice}
      controls={
        <>
          <SegmentLink href={href}>Query</SegmentLink>
          {controls}
        </>
      }
    >
      <NotLoaded problem={problem} answer={data} title="The query did not run" />
      {!data ? null : plot ? (
        <ResultPlot
          plot={plot}
          columns={data.columns}
          asLines={query.chart?.form === "lines"}
          href={href}
        />
      ) : (
        <ResultTable result={data} />
      )}
    </Panel>
  );
}

function PinPanel({ pin }: { pin: Pin }): ReactNode {
  const { id, name, sql, list, state } = pin;
  const href = useOpenHref()(pin);
  const panel = {
    title: name,
    tone: "peach",
    className: "max-lg:max-h-112 lg:h-72",
    controls: (
      <SegmentLink tone={state === null ? "slate" : state === "clear" ? "good" : "bad"} href={href}>
        {state ?? "Monitor"}
      </SegmentLink>
    ),
  } as const;
  const query = ChartedQuery.safeParse(sql).data;
  if (query) return <PinnedQuery {...panel} query={query} />;
  if (!list || !isListName(list.name)) return null;
  return (
    <RecordList
      {...panel}
      plain
      flows
      list={list.name}
      name={id}
      base={list.query}
      empty={{ title: "Nothing matches", text: "No record passes this pin's filters." }}
    />
  );
}

export function Pins(): ReactNode {
  const hasAny = Boolean(useSummary("counts").pins);
  const { data, problem } = usePage(
    "pins",
    hasAny ? { removed: "false" } : null,
    changesKind("pins"),
  );
  if (problem && !data) return <NotLoadedPanel title="Pins" tone="peach" problem={problem} />;
  if (!data?.items.length) return null;
  return (
    <Columns className="lg:grid-cols-2 2xl:grid-cols-3">
      {data.items.map((pin) => (
        <PinPanel key={pin.id} pin={pin} />
      ))}
    </Columns>
  );
}
