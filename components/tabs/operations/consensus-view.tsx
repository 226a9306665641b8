"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { Votes } from "@/components/records/controls/votes";
import { RecordRow } from "@/components/records/format/record-row";
import { KindView } from "@/components/records/list/kind-view";

export function ConsensusView(): ReactNode {
  return (
    <KindView
      kind="rounds"
      title="Consensus rounds"
      tone="blue"
      row={(record) => (
        <div className="grid gap-x-6 gap-y-1 pb-3 md:grid-cols-2">
          <RecordRow record={record} detail="Open it to read the proposal, or to override." />
          {record.kind === "rounds" ? <Votes round={record} /> : null}
        </div>
      )}
    >
      <BreakdownPanel list="rounds" by="status" title="By result" tone="lilac" />
      <BreakdownPanel list="rounds" by="session" title="By session" tone="orange" />
    </KindView>
  );
}
