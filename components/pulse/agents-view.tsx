"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { KindView } from "@/components/list/kind-view";
import { agentHref } from "@/components/record/hrefs";
import { RecordRow } from "@/components/record/record-row";

export function AgentsView(): ReactNode {
  return (
    <KindView
      kind="agents"
      title="Agents"
      tone="blue"
      row={(record) => <RecordRow record={record} href={agentHref(record.id)} />}
    >
      <BreakdownPanel list="agents" by="status" tone="lilac" />
      <BreakdownPanel list="messages" by="from" title="Messages sent" tone="orange" />
      <BreakdownPanel list="messages" by="to" title="Messages received" tone="peach" />
    </KindView>
  );
}
