"use client";

import type { ReactNode } from "react";
import { FirstSteps } from "@/components/records/controls/first-steps";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { Columns, Stack } from "@/components/ui/layout";
import { Attention } from "./attention";
import { Pins } from "./pins";
import { Roster } from "./roster";
import { Topology } from "./topology";
import { Traffic } from "./traffic";

export function Overview(): ReactNode {
  const agents = useSummary("agents");
  const { ready } = useSummary("mesh");
  const seesAllTiers = useSeesAllTiers();
  const attention = useSummary("attention");
  if (ready && seesAllTiers && agents.length === 0)
    return (
      <Stack>
        {attention.length > 0 ? <Attention /> : null}
        <FirstSteps />
      </Stack>
    );
  // The first stack fills the screen exactly, so that Attention and the agents need no scrolling.
  return (
    <>
      <Stack className="min-h-full gap-4!">
        <Columns className="flex-1 min-[62rem]:grid-cols-2 xl:min-h-72 xl:grid-cols-[minmax(0,10fr)_minmax(0,10fr)_minmax(0,8fr)]">
          <Attention className="max-xl:max-h-96 xl:contain-size" />
          <Topology />
          <RecordList
            list="activity"
            title="Activity"
            tone="lilac"
            flows
            plain
            className="max-xl:max-h-96 xl:contain-size"
            row={(record) => <RecordRow record={record} showKind brief />}
          />
        </Columns>
        <Roster />
      </Stack>
      <Stack className="mt-6">
        <Pins />
        <Traffic />
      </Stack>
    </>
  );
}
