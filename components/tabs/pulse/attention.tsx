"use client";

import { type ReactNode, useState } from "react";
import { incidentHref, listHref, useOpenHref } from "@/components/records/format/hrefs";
import { Withheld } from "@/components/records/format/no-data";
import { RowLink } from "@/components/records/format/record-row";
import { Time } from "@/components/records/format/time";
import { useSummary } from "@/components/records/live/provider";
import { useDisplay } from "@/components/ui/display/document";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import { stateTone } from "@/lib/model/tags";
import { type AttentionRow, attentionRowsOf } from "./attention-rows";

function Row({ item }: { item: AttentionRow }): ReactNode {
  const { status, target, severity, title, deadline, at, detail } = item;
  const openHref = useOpenHref();
  const isIncident = target.kind === "incidents";
  const targetHref = isIncident ? incidentHref(target.id) : openHref(target);
  const tone = stateTone(severity) ?? "slate";
  return (
    <RowLink
      href={status ? listHref("agents", { status, retired: "false" }) : targetHref}
      tone={tone}
      title={title}
      corner={
        <span data-tone={tone} className="text-tone">
          {severity}
        </span>
      }
    >
      <span className="text-muted">
        {deadline ? (
          <span className="text-warn">
            Deadline <Time at={deadline} form="relative" />.{" "}
          </span>
        ) : null}
        {isIncident && at ? (
          <>
            Began <Time at={at} />.{" "}
          </>
        ) : null}
        {detail}
      </span>
    </RowLink>
  );
}

export function Attention({ className }: { className?: string }): ReactNode {
  const attention = useSummary("attention");
  const current = attentionRowsOf(attention, useSummary("agents"));
  const { wall } = useDisplay();
  // While the pointer is on the list its rows keep their places, so that a click hits what was read.
  const [frozenIds, setFrozenIds] = useState<string[] | null>(null);
  const kept = frozenIds?.flatMap((id) => current.find((item) => item.id === id) ?? []) ?? [];
  const items = kept.length > 0 && !wall ? kept : current;
  const arrivals = current.length - items.length;
  const { ready } = useSummary("mesh");
  return (
    <Panel
      title="Attention"
      tone="sand"
      className={className}
      controls={
        <>
          {arrivals > 0 ? (
            <Segment tone="ink" className="rounded-full">
              {arrivals} new
            </Segment>
          ) : null}
          <Segment>{attention.length}</Segment>
        </>
      }
    >
      {current.length === 0 ? (
        <Notice title={ready ? "All quiet" : "Still indexing"} tone={ready ? "good" : "slate"}>
          A request for a verdict, an incident, a halted or silent agent, a gate near its deadline
          or an unreadable source would be listed here, worst first.
          <Withheld />
        </Notice>
      ) : (
        <div
          data-primary
          className="min-h-0 overflow-y-auto"
          onPointerEnter={() => setFrozenIds(current.map(({ id }) => id))}
          onPointerLeave={() => setFrozenIds(null)}
        >
          <ul data-rows className="flex flex-col gap-1">
            {items.map((item) => (
              <li key={item.id}>
                <Row item={item} />
              </li>
            ))}
          </ul>
        </div>
      )}
    </Panel>
  );
}
