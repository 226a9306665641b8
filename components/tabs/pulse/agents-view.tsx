"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { agentHref } from "@/components/records/format/hrefs";
import { RecordRow } from "@/components/records/format/record-row";
import { KindView } from "@/components/records/list/kind-view";
import { MergeSuggestions } from "./naming";

export function AgentsView(): ReactNode {
  return (
    <KindView
      kind="agents"
      title="Agents"
      tone="blue"
      row={(record) => <RecordRow record={record} href={agentHref(record.id)} />}
    >
      <MergeSuggestions />
      <BreakdownPanel list="agents" by="status" tone="lilac" />
      <BreakdownPanel list="messages" by="from" title="Messages sent" tone="orange" />
      <BreakdownPanel list="messages" by="to" title="Messages received" tone="peach" />
    </KindView>
  );
}
