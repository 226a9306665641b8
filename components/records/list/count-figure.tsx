"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { Figure, type FigureProps } from "@/components/ui/figure";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { formatNumber } from "@/lib/text/words";
import { useList } from "./use-list";

interface CountFigureProps extends Pick<FigureProps, "label" | "tone"> {
  /** By default, the count of the whole kind. */
  detail?: string;
  kind: Kind;
  query?: string;
}

/** How many records of a kind pass a query. Where the kind has no records at all, that is no data. */
export function CountFigure({ kind, query = "", ...figure }: CountFigureProps): ReactNode {
  const all = useSummary("counts")[kind] ?? 0;
  const { rows, problem } = useList(kind, `${query}&limit=1`, "held");
  const [one, many] = kindInfoOf(kind).noun;
  const whyNoData = useSeesAllTiers() ? "no records" : "none is open to you";
  const href = listHref(kind, query);
  if (all === 0) return <Figure {...figure} href={href} value={null} detail={whyNoData} />;
  if (problem && !rows) return <Figure {...figure} href={href} value={null} detail="not read" />;
  return (
    <Figure
      {...figure}
      href={href}
      value={rows ? formatNumber(rows.total) : "…"}
      detail={figure.detail ?? `of ${formatNumber(all)} ${all === 1 ? one : many}`}
    />
  );
}
