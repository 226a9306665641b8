"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { formatNumber } from "@/components/records/format/words";
import { useSummary } from "@/components/records/live/provider";
import { Figure, type FigureProps } from "@/components/ui/figure";
import type { Kind } from "@/lib/model/record";
import { entryOf } from "@/lib/records/catalogue";
import { useList } from "./use-list";

interface CountFigureProps extends Pick<FigureProps, "label" | "tone"> {
  /** By default, the count of the whole kind. */
  detail?: string;
  kind: Kind;
  query?: string;
  /** The tone once the count is above zero. */
  alarm?: FigureProps["tone"];
}

/** How many records of a kind pass a query. Where the kind has no records at all, that is no data. */
export function CountFigure({ kind, query = "", alarm, ...figure }: CountFigureProps): ReactNode {
  const all = useSummary("counts")[kind] ?? 0;
  const { rows, trouble } = useList(kind, `${query}&limit=1`, "held");
  const [one, many] = entryOf(kind).noun;
  const href = listHref(kind, query);
  if (all === 0) return <Figure {...figure} href={href} value={null} detail="no records" />;
  if (trouble && !rows) return <Figure {...figure} href={href} value={null} detail="not read" />;
  return (
    <Figure
      {...figure}
      href={href}
      tone={alarm && rows && rows.total > 0 ? alarm : figure.tone}
      value={rows ? formatNumber(rows.total) : "…"}
      detail={figure.detail ?? `of ${formatNumber(all)} ${all === 1 ? one : many}`}
    />
  );
}
