"use client";

import type { ReactNode } from "react";
import { FollowUpRow } from "@/components/records/controls/follow-up";
import { guideOf } from "@/components/records/format/guide";
import { RecordList } from "@/components/records/list/record-list";
import { Screen } from "@/components/ui/layout";
import { InboxSwitch } from "./inbox-switch";

export function WaitingOnAgentsView(): ReactNode {
  const { about, fills } = guideOf("followups");
  return (
    <Screen>
      <InboxSwitch />
      <RecordList
        primary
        flows
        list="followups"
        title="Waiting on agents"
        tone="orange"
        note={about}
        empty={{ title: "Nothing has been sent", text: fills }}
        className="flex-1"
        row={(record) => <FollowUpRow record={record} />}
      />
    </Screen>
  );
}
