"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { listParamsOf } from "@/components/records/format/list-params";
import { RecordList } from "@/components/records/list/record-list";
import { useAddress } from "@/components/ui/address";
import { SegmentLink } from "@/components/ui/segment";
import { TriagePanel } from "./triage-panel";

/** The triage queue or, when a figure or a chart has chosen some flags, the plain list of those. */
export function DebtList(): ReactNode {
  if (listParamsOf("flags", useAddress().params).size === 0) return <TriagePanel />;
  return (
    <RecordList
      primary
      list="flags"
      title="Flags"
      tone="rose"
      explained
      controls={<SegmentLink href={listHref("flags")}>Triage</SegmentLink>}
    />
  );
}
