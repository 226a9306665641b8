"use client";

import type { ReactNode } from "react";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { guideOf } from "@/components/records/format/guide";
import { listEdits, listParamsOf, valueFilter } from "@/components/records/format/list-params";
import { ALL_TIME } from "@/components/records/format/time-range";
import { agentTone } from "@/components/records/format/tones";
import { useBreakdown } from "@/components/records/list/use-breakdown";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { ParamSegments } from "@/components/ui/param-segments";
import { UNATTRIBUTED } from "@/lib/live/summary";
import { growing, growthFilters } from "@/lib/statistics/growth";
import { formatNumber } from "@/lib/text/words";
import { DAY, momentAfter } from "@/lib/time/moment";

const DAYS = { day: 1, week: 7, month: 30 };
const SPANS = ["day", "week", "month"] as const;
const SPAN = "growth";

/**
 * The rise in open flags, by agent or by session. A bar links to its new flags. Choosing an agent's
 * bar also narrows the chart of sessions to that agent.
 */
export function DebtGrowth({ by }: { by: "agent" | "session" }): ReactNode {
  const { params, hrefWith } = useAddress();
  const agents = useSummary("agents");
  const horizon = useSummary("horizon");
  const hasFlags = Boolean(useSummary("counts").flags);
  const span = SPANS.find((each) => each === params.get(SPAN)) ?? "week";
  const since = momentAfter(-DAYS[span] * DAY, Date.parse(horizon.at));
  const agent = by === "session" ? listParamsOf("flags", params).get("agent") : null;

  const own = agent === null ? {} : valueFilter("agent", agent);
  const filters = growthFilters(since, horizon, useSummary("mesh").timezone);
  const addedFilters = { ...own, ...filters.added };
  const added = useBreakdown("flags", by, addedFilters);
  const cleared = useBreakdown("flags", by, { ...own, ...filters.cleared });

  const period = horizon.historic ? `the mesh's last active ${span}` : `the last ${span}`;
  const panel =
    by === "agent"
      ? ({
          title: "Growing",
          tone: "orange",
          note: `The rise in each agent's open flags over ${period}.`,
          controls: <ParamSegments name={SPAN} values={SPANS} current={span} />,
        } as const)
      : ({
          title: "Where it grows",
          tone: "sand",
          note:
            agent === null
              ? "By session. Choose an agent to see its own."
              : `The sessions of ${agent}. The list’s other filters do not apply here.`,
        } as const);
  const problem = added.problem ?? cleared.problem;
  if (!added.data || !cleared.data || problem)
    return <NotLoadedPanel {...panel} problem={problem} />;

  const rows = growing(added.data.items, cleared.data.items).map((growth) => ({
    label: String(growth.value ?? UNATTRIBUTED),
    count: growth.added,
    tone: by === "agent" ? agentTone(agents, String(growth.value)) : undefined,
    remark:
      growth.cleared > 0
        ? `${formatNumber(growth.cleared)} older cleared, so ${formatNumber(growth.net)} more`
        : undefined,
    href: hrefWith({
      ...listEdits("flags", params, { ...addedFilters, ...valueFilter(by, growth.value) }),
      ...ALL_TIME,
    }),
  }));
  return (
    <CountsPanel
      {...panel}
      ignores={agent === null ? "flags" : undefined}
      most={6}
      category={by}
      unit="new open flags"
      rows={rows}
      empty={
        hasFlags ? `No ${by} has more open flags than a ${span} before.` : guideOf("flags").fills
      }
      emptyTitle={hasFlags ? "None" : undefined}
    />
  );
}
