"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { having } from "@/components/records/format/list-params";
import { agentTone } from "@/components/records/format/tones";
import { useBreakdown } from "@/components/records/list/use-breakdown";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { tallyColumns } from "@/components/ui/charts/chart";
import type { Tone } from "@/components/ui/tone";
import type { ListName } from "@/lib/list/name";
import type { Value } from "@/lib/list/query";
import { kindInfoOf } from "@/lib/model/catalogue";
import { isKind } from "@/lib/model/record";
import { stateTone } from "@/lib/model/tags";
import { labelOf, valueInWords } from "@/lib/text/words";
import { ChartPanel } from "./chart-panel";

const PARTIES = new Set(["agent", "from", "to", "awaiting"]);

interface BreakdownPanelProps {
  list: ListName;
  by: string;
  tone: Tone;
  title?: string;
  note?: string;
  base?: Record<string, string>;
  most?: number;
}

/** Bars for the values of one column of a list. Each bar filters the list. */
export function BreakdownPanel({ list, by, base, ...panel }: BreakdownPanelProps): ReactNode {
  const agents = useSummary("agents");
  const { data, problem } = useBreakdown(list, by, new URLSearchParams(base).toString());
  const category = labelOf(by).toLowerCase();
  const { tone, title = `By ${category}` } = panel;
  if (!data) {
    return <NotLoadedPanel title={title} tone={tone} className="min-h-32" problem={problem} />;
  }

  function toneOf(value: Value | null): Tone | undefined {
    if (value === null) return "slate";
    return PARTIES.has(by) ? agentTone(agents, String(value)) : stateTone(String(value));
  }

  const unit = isKind(list) ? kindInfoOf(list).noun[1] : "records";
  const rows = data.items.map(({ value, count }) => ({
    label: valueInWords(value),
    href: listHref(list, { ...base, ...having(by, value) }),
    tone: toneOf(value),
    count,
  }));
  return (
    <ChartPanel
      {...panel}
      title={title}
      chart={tallyColumns({ category, unit, tone }, rows)}
      empty={`There are no ${unit} to divide by ${category}.`}
    />
  );
}
