"use client";

import type { ReactNode } from "react";
import { RecordList } from "@/components/records/list/record-list";
import { SideList } from "@/components/records/list/side-list";
import { urlOf } from "@/components/records/live/api";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Failure, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { counted } from "@/lib/text/words";

function Chain(): ReactNode {
  const isWithheld = !useSeesAllTiers();
  const { data, problem } = useResource(
    "GET audit/verification",
    isWithheld ? null : {},
    changesKind("audit"),
  );
  return (
    <Panel
      title="Hash chain"
      tone="lilac"
      controls={
        data ? (
          <a
            href={urlOf("GET audit/chain", {})}
            download
            data-tone="sand"
            className="key caps flex items-center px-3 text-label whitespace-nowrap"
          >
            Signed export
          </a>
        ) : null
      }
    >
      {isWithheld ? (
        <Notice title="Withheld">The audit log is private.</Notice>
      ) : problem || !data ? (
        <NotLoaded problem={problem} title="Not checked" />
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
    <SplitScreen>
      <RecordList primary list="audit" title="Audit log" tone="blue" explained />
      <Aside>
        <Chain />
        <SideList list="deliveries" title="Deliveries" tone="orange" explained />
      </Aside>
    </SplitScreen>
  );
}
