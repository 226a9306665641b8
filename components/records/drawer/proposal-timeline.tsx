"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { Anchor } from "@/components/ui/anchor";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { scrollIntoSight } from "@/components/ui/scroll-into-sight";
import type { Proposal } from "@/lib/model/kinds/proposals";

const RESULTS = {
  pass: ["holds", "good"],
  fail: ["is broken", "bad"],
  "n/a": ["does not apply", "slate"],
} as const;

/** A proposal's events and checks. It scrolls to the first event that breaks an invariant. */
export function ProposalTimeline({
  proposal: { events, checks },
}: {
  proposal: Proposal;
}): ReactNode {
  const openHref = useOpenHref();
  const firstBroken = events.findIndex((_, place) =>
    checks.some(({ offending }) => offending === place),
  );

  return (
    <Stack>
      <Panel title="Timeline" tone="orange">
        <ol className="flex flex-col gap-1">
          {events.map(({ type, actor, at, riskTier, messageId }, place) => {
            const broken = checks.filter(({ offending }) => offending === place);
            return (
              <li
                key={place}
                ref={place === firstBroken ? scrollIntoSight : null}
                aria-current={broken.length > 0 || undefined}
                className={clsx("flex gap-3", broken.length > 0 && "bg-well")}
              >
                <span
                  data-tone={
                    broken.length > 0 ? "bad" : type === "HUMAN_APPROVED" ? "good" : "slate"
                  }
                  className="caps w-24 flex-none bg-tone px-2 py-1 text-right text-label text-black md:w-32"
                >
                  {type.replace("_", " ")}
                </span>
                <div className="min-w-0 flex-1 py-1">
                  <p className="flex flex-wrap gap-x-3 text-muted">
                    <AgentName name={actor} />
                    <Time at={at} form="full" />
                    {riskTier === null ? null : <span>risk level {riskTier}</span>}
                    {messageId === null ? null : (
                      <Anchor
                        href={openHref({ kind: "messages", id: messageId })}
                        className="text-ink link"
                      >
                        its message
                      </Anchor>
                    )}
                  </p>
                  {broken.map(({ invariant, reason }) => (
                    <p key={invariant}>
                      <span className="text-bad">Breaks {invariant}.</span> {reason}
                    </p>
                  ))}
                </div>
              </li>
            );
          })}
        </ol>
      </Panel>
      <Panel title="Invariants" tone="lilac">
        {checks.map(({ invariant, result, reason }) => (
          <Notice
            key={invariant}
            title={`${invariant} ${RESULTS[result][0]}`}
            tone={RESULTS[result][1]}
          >
            {reason}
          </Notice>
        ))}
      </Panel>
    </Stack>
  );
}
