"use client";

import type { ReactNode } from "react";
import { DirectiveLink } from "@/components/records/controls/directive";
import { FollowUpRow } from "@/components/records/controls/follow-up";
import { RecordList } from "@/components/records/list/record-list";
import { Screen } from "@/components/ui/layout";

export function WaitingOnAgentsView(): ReactNode {
  return (
    <Screen>
      <div className="flex-none">
        <DirectiveLink label="Write a directive" />
      </div>
      <RecordList
        primary
        flows
        list="followups"
        title="Sent to agents"
        tone="orange"
        explained
        empty={{ title: "Nothing has been sent" }}
        className="flex-1"
        row={(record) => <FollowUpRow record={record} />}
      />
    </Screen>
  );
}
