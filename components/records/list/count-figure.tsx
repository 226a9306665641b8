"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { listEdits } from "@/components/records/format/list-params";
import {
  timeRangeEdits,
  useHasTimeRange,
  useTimeRange,
  useWithinRange,
} from "@/components/records/format/time-range";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { pageHref } from "@/components/ui/address";
import { Figure, type FigureProps } from "@/components/ui/figure";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { counted, formatNumber } from "@/lib/text/words";
import { useList } from "./use-list";

interface CountFigureProps extends Pick<FigureProps, "label" | "tone"> {
  /** The text under the number. By default it gives the total, as in "of 40 claims". */
  detail?: string;
  kind: Kind;
  query?: string;
}

/**
 * How many records of a kind pass a query, within the time range. Where the kind has no records at
 * all, that is no data.
 */
export function CountFigure({ kind, query = "", ...figure }: CountFigureProps): ReactNode {
  const all = useSummary("counts")[kind] ?? 0;
  const range = useTimeRange();
  const hasRange = useHasTimeRange();
  const within = useWithinRange(query).toString();
  const { rows, problem } = useList(kind, `${within}&limit=1`, "held");
  const whyNoData = useSeesAllTiers() ? "no records" : "none is open to you";
  // Another page may have no control for the range, so its list gets the range as filters.
  const here = usePathname();
  const href =
    here === kindInfoOf(kind).home
      ? pageHref(here, {
          ...listEdits(kind, new URLSearchParams(), query),
          ...timeRangeEdits(range),
        })
      : listHref(kind, within);
  const detail = figure.detail ?? `of ${counted(all, ...kindInfoOf(kind).noun)}`;
  const detailInRange = query ? `in this range, ${detail}` : "in this range";
  if (all === 0) return <Figure {...figure} href={href} value={null} detail={whyNoData} />;
  if (problem && !rows) return <Figure {...figure} href={href} value={null} detail="not read" />;
  return (
    <Figure
      {...figure}
      href={href}
      value={rows ? formatNumber(rows.total) : "…"}
      detail={hasRange ? detailInRange : detail}
    />
  );
}
