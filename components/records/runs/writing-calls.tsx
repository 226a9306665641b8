"use client";

import type { ReactNode } from "react";
import { runHref } from "@/components/records/format/hrefs";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { PillLink } from "@/components/ui/pill";
import type { RecordRef } from "@/lib/model/record";

/** Leads from a message, a claim or a decision to the tool call that wrote it. */
export function WritingCalls({ kind, id }: RecordRef): ReactNode {
  const { runs = 0 } = useSummary("counts");
  const mayHaveOne = useSeesAllTiers() && runs > 0;
  const { data, stale } = useResource(
    "GET {list}/{id}/tool-calls",
    mayHaveOne ? { list: kind, id } : null,
  );
  const [first] = stale ? [] : (data?.items ?? []);
  return first ? (
    <PillLink tone="sand" href={runHref(first.runId, first.callId)}>
      See the tool call that wrote it
    </PillLink>
  ) : null;
}
