"use client";

import type { ReactNode } from "react";
import { Columns, Stack } from "@/components/lcars/layout";
import { RecordList } from "@/components/list/record-list";
import { RecordRow } from "@/components/record/record-row";
import { Attention } from "./attention";
import { Roster } from "./roster";
import { Topology } from "./topology";
import { Traffic } from "./traffic";

export function Overview(): ReactNode {
  return (
    <Stack className="min-h-full">
      <Columns className="lg:grid-cols-2 xl:grid-cols-[minmax(0,4fr)_minmax(0,5fr)_minmax(0,4fr)]">
        <Attention className="lg:h-[max(21rem,38dvh)]" />
        <Topology />
        <RecordList
          list="activity"
          title="Activity"
          tone="lilac"
          flows
          plain
          className="lg:max-xl:col-span-2 lg:max-xl:h-80"
          row={(record) => <RecordRow record={record} showKind brief />}
        />
      </Columns>
      <Roster />
      <Traffic className="flex-1" />
    </Stack>
  );
}
