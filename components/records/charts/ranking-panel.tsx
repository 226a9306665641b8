"use client";

import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { withFilters } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { useList } from "@/components/records/list/use-list";
import { useListFilters } from "@/components/records/list/use-list-filters";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import type { Tone } from "@/components/ui/tone";
import { sortValueOf } from "@/lib/list/match";
import { kindInfoOf, titleOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { cutTo } from "@/lib/text/cut";
import { CountsPanel } from "./chart-panel";

const MOST_BARS = 8;
const LONGEST_LABEL = 48;

interface RankingPanelProps {
  kind: Kind;
  /** A numeric column. */
  by: string;
  title: string;
  unit: string;
  tone: Tone;
  empty: string;
}

/** Bars for the listed records that are highest in one column. Each bar opens its record. */
export function RankingPanel({ kind, by, unit, ...panel }: RankingPanelProps): ReactNode {
  const agents = useSummary("agents");
  const openHref = useOpenHref();
  const filters = useListFilters(kind, "sort");
  const query = withFilters(filters, { sort: `-${by}`, limit: String(MOST_BARS) });
  const { rows, problem } = useList(kind, query, "flowing");
  const { title, tone } = panel;
  if (!rows)
    return <NotLoadedPanel title={title} tone={tone} className="min-h-32" problem={problem} />;
  const bars = rows.shown
    .map(({ record }) => ({
      label: cutTo(titleOf(record), LONGEST_LABEL),
      href: openHref(record),
      tone: agentTone(agents, record.agent),
      remark: record.agent ?? undefined,
      count: Number(sortValueOf(record, by)),
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_BARS);
  const category = kindInfoOf(kind).noun[0];
  const empty =
    filters === "" ? panel.empty : `Nothing that passes the list’s filters has any ${unit}.`;
  return <CountsPanel {...panel} empty={empty} category={category} unit={unit} rows={bars} />;
}
