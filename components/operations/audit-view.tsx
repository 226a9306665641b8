"use client";

import type { ReactNode } from "react";
import { Aside, Screen, Split } from "@/components/lcars/layout";
import { Failure, Loading, Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { RecordList } from "@/components/list/record-list";
import { SideList } from "@/components/list/side-list";
import { useResource } from "@/components/live/use-resource";
import { guideOf } from "@/components/record/guide";
import { counted } from "@/components/record/words";
import type { Verification } from "@/lib/audit";

function Chain(): ReactNode {
  const { data, trouble } = useResource<Verification>(
    "audit/verification",
    ({ after }) => after?.kind === "audit",
  );
  return (
    <Panel
      title="Hash chain"
      tone="lilac"
      controls={
        data ? (
          <a
            href="/api/v1/audit/chain"
            download
            data-tone="sand"
            className="key caps flex items-center px-3 text-label whitespace-nowrap"
          >
            Signed export
          </a>
        ) : null
      }
    >
      {trouble ? (
        <Notice title="Not checked">{trouble.message}</Notice>
      ) : !data ? (
        <Loading />
      ) : data.intact ? (
        <Notice title={`Intact: ${counted(data.entries, "entry", "entries")}`} tone="good">
          It ends in <span className="text-ink">{data.head}</span>. Check an export with{" "}
          <code className="whitespace-nowrap">compositor audit verify FILE</code>.
        </Notice>
      ) : (
        <Failure title="Broken">{data.fault}</Failure>
      )}
    </Panel>
  );
}

export function AuditView(): ReactNode {
  return (
    <Screen>
      <Split>
        <RecordList
          primary
          list="audit"
          title="Audit log"
          tone="blue"
          note={guideOf("audit").about}
        />
        <Aside>
          <Chain />
          <SideList
            list="deliveries"
            title="Deliveries"
            tone="orange"
            note={guideOf("deliveries").about}
          />
        </Aside>
      </Split>
    </Screen>
  );
}
