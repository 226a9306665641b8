"use client";

import type { ReactNode } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { Columns, Stack } from "@/components/ui/layout";
import { Attention } from "./attention";
import { Roster } from "./roster";
import { Topology } from "./topology";
import { Traffic } from "./traffic";

export function Overview(): ReactNode {
  return (
    <Stack className="min-h-full">
      <Columns className="flex-1 min-[62rem]:grid-cols-2 xl:grid-cols-[minmax(0,9fr)_minmax(0,11fr)_minmax(0,8fr)] xl:grid-rows-[1fr_auto] wall:xl:grid-rows-1">
        <Attention className="max-xl:max-h-96 xl:contain-size" />
        <Topology />
        <RecordList
          list="activity"
          title="Activity"
          tone="lilac"
          flows
          plain
          className="max-xl:max-h-96 xl:not-wall:row-span-2 xl:contain-size"
          row={(record) => <RecordRow record={record} showKind brief />}
        />
        <Traffic className="wall:hidden xl:col-span-2 xl:[--chart-height:max(--spacing(24),10dvh)]" />
      </Columns>
      <Roster />
    </Stack>
  );
}
