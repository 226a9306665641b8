"use client";

import type { ReactNode } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import type { RequestProblem } from "@/components/records/live/api";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Undermined } from "@/lib/api/triage";
import { counted } from "@/lib/text/words";

const NOT_CHECKED = "Not checked for refuted claims";

function useUndermined(): { items: Undermined[]; problem: RequestProblem | null } {
  const { data, problem } = useResource(
    "GET triage/undermined",
    {},
    ({ before, after }) =>
      (after?.kind === "audit" && after.action === "lineage.reviewed") ||
      [before, after].some((record) => record?.kind === "claims" && record.refuted),
  );
  return { items: data?.items ?? [], problem };
}

function inBrief({ claims, direct }: Undermined): string {
  return `It rests on ${counted(claims.length, "refuted claim")}${direct ? "" : ", through an ancestor"}`;
}

/** Marks a decision that rests on refuted claims, and lists them. */
export function RefutedClaimsNotice({ decisionId }: { decisionId: string }): ReactNode {
  const { items, problem } = useUndermined();
  const found = items.find(({ decision }) => decision.id === decisionId);
  if (problem) return <NotLoaded problem={problem} title={NOT_CHECKED} />;
  return found ? (
    <Notice title={inBrief(found)} tone="bad">
      {found.claims.map((claim) => (
        <RecordRow key={claim.id} record={claim} brief />
      ))}
    </Notice>
  ) : null;
}

export function UnderminedPanel(): ReactNode {
  const { items, problem } = useUndermined();
  if (problem) return <NotLoaded problem={problem} title={NOT_CHECKED} />;
  return items.length > 0 ? (
    <Panel title="On refuted claims" tone="bad">
      <ShowMoreList most={5}>
        {items.map((item) => (
          <RecordRow
            key={item.decision.id}
            record={item.decision}
            brief
            detail={`${inBrief(item)}.`}
          />
        ))}
      </ShowMoreList>
    </Panel>
  ) : null;
}
