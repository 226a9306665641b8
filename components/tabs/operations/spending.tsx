"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { listParamsOf, valueFilter, withFilters } from "@/components/records/format/list-params";
import { NoData } from "@/components/records/format/no-data";
import { useTimeRange, withinRange } from "@/components/records/format/time-range";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useCaller, useSeesAllTiers } from "@/components/records/live/provider";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { Panel } from "@/components/ui/panel";
import { ParamSegments } from "@/components/ui/param-segments";
import { hasRole } from "@/lib/api/access";
import type { QueryString } from "@/lib/list/query";
import { USAGE_GROUPINGS, type UsageTotals } from "@/lib/runs/model";
import { counted, dollarsInWords, formatNumber } from "@/lib/text/words";

/** The filters of the list of runs that `GET usage` also accepts. */
const FOLLOWED = ["agent", "at.from", "at.below"];

/** Says how many model calls a cost covers, and how many it leaves out because they have no price. */
export function costInWords({
  calls,
  unpricedCalls,
}: Pick<UsageTotals, "calls" | "unpricedCalls">): string {
  if (calls === 0) return "no model call was made";
  if (unpricedCalls === calls) return "the model's price is not known";
  return (
    counted(calls - unpricedCalls, "model call") +
    (unpricedCalls > 0 ? `, and ${formatNumber(unpricedCalls)} with no known price` : "")
  );
}

/** The runs behind one row of the table. Null if the list of runs has no filter for the row. */
function hrefOf(by: string, key: string | null, within: QueryString): string | null {
  if (key === null || by === "prompt" || by === "day") return null;
  return listHref("runs", withFilters(within, valueFilter(by, key)));
}

/** What runs cost in dollars, by their transcripts and telemetry. */
export function Spending(): ReactNode {
  const caller = useCaller();
  const seesAllTiers = useSeesAllTiers();
  const { params } = useAddress();
  const groupings = USAGE_GROUPINGS.filter(
    (name) => name !== "run" && (name !== "prompt" || hasRole(caller, "researcher")),
  );
  const by = groupings.find((name) => name === params.get("by")) ?? "agent";
  const filters = [...withinRange(listParamsOf("runs", params), useTimeRange())];
  const within = filters.filter(([name]) => FOLLOWED.includes(name));
  const isNarrower = filters.some(([name]) => name !== "sort" && !FOLLOWED.includes(name));
  const { data, problem, stale } = useResource(
    "GET usage",
    seesAllTiers ? { query: withFilters(within, { by }) } : null,
    changesKind("runs"),
  );
  if (!seesAllTiers) return null;
  if (!data) return <NotLoadedPanel title="Dollars" tone="orange" problem={problem} />;
  if (data.calls === 0) {
    return (
      <Panel title="Dollars" tone="orange">
        <NoData>
          No model call is known in this range. Transcripts give them, if Compositor is started with
          --transcripts and a projects folder of Claude Code.
        </NoData>
      </Panel>
    );
  }

  const { costUsd, changedNothing: idle } = data;
  const groups = by === "day" ? data.groups.toReversed() : data.groups;
  const rows = (stale ? [] : groups).map((group) => {
    const label = group.key ?? "not known";
    const href = hrefOf(by, group.key, within);
    const tokens =
      group.inputTokens + group.outputTokens + group.cacheReadTokens + group.cacheWriteTokens;
    const cost =
      group.costUsd === null
        ? null
        : `${group.unpricedCalls > 0 ? "over " : ""}${dollarsInWords(group.costUsd)}`;
    return [
      href ? (
        <Anchor href={href} className="hover:underline">
          {label}
        </Anchor>
      ) : (
        label
      ),
      formatNumber(group.calls),
      formatNumber(tokens),
      cost,
    ];
  });
  return (
    <Panel
      title="Dollars"
      tone="orange"
      note={
        isNarrower ? "Of the list’s filters, only its agents and its time range apply here." : null
      }
      controls={<ParamSegments name="by" values={groupings} current={by} />}
    >
      <p>
        {costUsd === null ? "No data: " : `${dollarsInWords(costUsd)} for `}
        {costInWords(data)}.{" "}
        {idle.costUsd === null ? null : (
          <Anchor
            href={listHref("runs", withFilters(within, { changedNothing: "true" }))}
            className="underline"
          >
            {dollarsInWords(idle.costUsd)} went on {counted(idle.runs, "run")} that changed nothing.
          </Anchor>
        )}
      </p>
      <PlainTable numeric heads={[by, "calls", "tokens", "cost"]} rows={rows} />
      <p className="text-muted">
        These are list prices of {data.pricesDate}, or those of --prices. For any other model, and
        for a call that only telemetry reports, they are the program&apos;s own figures. A
        transcript leaves out some calls, such as the one that compacts a context.
      </p>
    </Panel>
  );
}
