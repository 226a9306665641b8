"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter, withFilters } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { useBreakdown } from "@/components/records/list/use-breakdown";
import { useListFilters } from "@/components/records/list/use-list-filters";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import type { Tone } from "@/components/ui/tone";
import type { ListName } from "@/lib/list/name";
import { MAX_LIMIT, type Value } from "@/lib/list/query";
import { kindInfoOf } from "@/lib/model/catalogue";
import { isKind } from "@/lib/model/record";
import { stateTone } from "@/lib/model/tags";
import { formatNumber, labelOf, valueInWords } from "@/lib/text/words";
import { CountsPanel } from "./chart-panel";

/** The columns whose values are names of agents. */
const AGENT_COLUMNS = new Set(["agent", "from", "to", "awaiting"]);

interface BreakdownPanelProps {
  list: ListName;
  by: string;
  tone: Tone;
  title?: string;
  note?: string;
  base?: Record<string, string>;
  most?: number;
  /** What the bars count, if not all records of the kind. */
  unit?: string;
  /** The label of the records that have no value. */
  missing?: string;
}

/**
 * Bars for the values of one column of a list. They follow the list's filters, and each bar links
 * to the list with one more filter, for its value.
 */
export function BreakdownPanel({
  list,
  by,
  base,
  missing,
  ...panel
}: BreakdownPanelProps): ReactNode {
  const agents = useSummary("agents");
  const filters = withFilters(useListFilters(list, by), base ?? {});
  const { data, problem } = useBreakdown(list, by, filters);
  const category = labelOf(by).toLowerCase();
  const { tone, title = `By ${category}` } = panel;
  if (!data) {
    return <NotLoadedPanel title={title} tone={tone} className="min-h-32" problem={problem} />;
  }

  function toneOf(value: Value | null): Tone | undefined {
    if (value === null) return "slate";
    return AGENT_COLUMNS.has(by) ? agentTone(agents, String(value)) : stateTone(String(value));
  }

  const unit = panel.unit ?? (isKind(list) ? kindInfoOf(list).noun[1] : "records");
  const rows = data.items.map(({ value, count }) => ({
    label: valueInWords(value ?? missing ?? null),
    href: listHref(list, withFilters(filters, valueFilter(by, value))),
    tone: toneOf(value),
    count,
  }));
  return (
    <CountsPanel
      {...panel}
      title={title}
      note={
        rows.length < MAX_LIMIT
          ? panel.note
          : `The ${formatNumber(MAX_LIMIT)} largest. Filter the list to see others.`
      }
      category={category}
      unit={unit}
      rows={rows}
      empty={`There are no ${unit} to divide by ${category}.`}
    />
  );
}
