"use client";

import type { ReactNode } from "react";
import { Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { Segment } from "@/components/lcars/segment";
import { useSummary } from "@/components/live/provider";
import { useOpenHref } from "@/components/record/hrefs";
import { RowLink } from "@/components/record/record-row";
import { Time } from "@/components/record/time";
import { stateTone } from "@/components/record/tones";

export function Attention({ className }: { className?: string }): ReactNode {
  const items = useSummary("attention");
  const { ready } = useSummary("mesh");
  const openHref = useOpenHref();
  return (
    <Panel
      title="Attention"
      tone="sand"
      className={className}
      controls={<Segment>{items.length}</Segment>}
    >
      {items.length === 0 ? (
        <Notice title={ready ? "All quiet" : "Still indexing"} tone={ready ? "good" : "slate"}>
          A request for a verdict, a halted or silent agent, a gate near its deadline or an
          unreadable source would be listed here, worst first.
        </Notice>
      ) : (
        <div data-primary className="min-h-0 overflow-y-auto">
          <ul data-rows className="flex flex-col gap-1">
            {items.map((item) => {
              const tone = stateTone(item.severity) ?? "slate";
              return (
                <li key={item.id}>
                  <RowLink
                    href={openHref(item.target)}
                    tone={tone}
                    title={item.title}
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
                      {item.detail}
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
