"use client";

import { type ReactNode, useState } from "react";
import { incidentHref, listHref, useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { Text } from "@/components/records/format/text";
import { Time } from "@/components/records/format/time";
import { Withheld } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { useDisplay } from "@/components/ui/display/document";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import { stateTone } from "@/lib/model/tags";
import { rowsFor } from "./attention-rows";

export function Attention({ className }: { className?: string }): ReactNode {
  const attention = useSummary("attention");
  const current = rowsFor(attention, useSummary("agents"));
  const { wall } = useDisplay();
  // While the pointer is on the list its rows keep their places, so that a click hits what was read.
  const [held, setHeld] = useState<string[] | null>(null);
  const kept = held?.flatMap((id) => current.find((item) => item.id === id) ?? []) ?? [];
  const items = kept.length > 0 && !wall ? kept : current;
  const arrivals = current.length - items.length;
  const { ready } = useSummary("mesh");
  const openHref = useOpenHref();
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
          onPointerEnter={() => setHeld(current.map(({ id }) => id))}
          onPointerLeave={() => setHeld(null)}
        >
          <ul data-rows className="flex flex-col gap-1">
            {items.map((item) => {
              const tone = stateTone(item.severity) ?? "slate";
              return (
                <li key={item.id}>
                  <RowLink
                    href={
                      item.status
                        ? listHref("agents", { status: item.status })
                        : item.target.kind === "incidents"
                          ? incidentHref(item.target.id)
                          : openHref(item.target)
                    }
                    tone={tone}
                    title={<Text text={item.title} />}
                    corner={
                      <span data-tone={tone} className="text-tone">
                        {item.severity}
                      </span>
                    }
                  >
                    <span className="text-muted">
                      {item.deadline ? (
                        <span className="text-warn">
                          Deadline <Time at={item.deadline} form="relative" />.{" "}
                        </span>
                      ) : null}
                      {item.target.kind === "incidents" && item.at ? (
                        <>
                          Since <Time at={item.at} />.{" "}
                        </>
                      ) : null}
                      <Text text={item.detail} />
                    </span>
                  </RowLink>
                </li>
              );
            })}
          </ul>
        </div>
      )}
    </Panel>
  );
}
