"use client";

import type { ReactNode } from "react";
import { FirstSteps } from "@/components/records/controls/first-steps";
import { guideOf } from "@/components/records/format/guide";
import { Withheld } from "@/components/records/format/no-data";
import { useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import { Columns } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { groupsOf } from "@/lib/data/groups";
import { PLACES } from "./tabs";

/** How to connect an agent, and the views that are left out of the bars until they have records. */
export function ConnectView(): ReactNode {
  const counts = useSummary("counts");
  const absent = PLACES.flatMap(({ part: { label, href, needs } }) =>
    needs && !counts[needs] ? { label, href, needs } : [],
  );
  return (
    <Columns className="lg:grid-cols-2">
      <FirstSteps />
      <Panel
        title="What else it can show"
        tone="lilac"
        note="Each of these views appears in its tab once it has a record."
      >
        {absent.length === 0 ? (
          <Notice title="All connected" tone="good">
            Every view has records.
          </Notice>
        ) : null}
        <dl className="flex flex-col gap-3">
          {groupsOf(absent, ({ needs }) => needs).map((parts) => {
            const [{ href, needs }] = parts;
            return (
              <div key={href}>
                <dt className="caps text-label text-sand">
                  <Anchor href={href} className="block hover:underline touch:py-2.5">
                    {parts.map(({ label }) => label).join(" and ")}
                  </Anchor>
                </dt>
                <dd>
                  {guideOf(needs).about} <span className="text-muted">{guideOf(needs).fills}</span>
                </dd>
              </div>
            );
          })}
        </dl>
        <Withheld />
      </Panel>
    </Columns>
  );
}
