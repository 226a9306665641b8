import type { ReactNode } from "react";
import { RefutedClaimsNotice } from "@/components/records/controls/undermined";
import { useOpenHref } from "@/components/records/format/hrefs";
import { Tags } from "@/components/records/format/tags";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import type { Lineage, Trace } from "@/lib/lineage/model";
import { EvidencePanel } from "./evidence";
import { Parents } from "./parents";
import { UnverifiedClaimsPanel } from "./unverified-claims";

/** Why one decision was made, and on what evidence. */
export function DecisionDetail({ lineage, trace }: { lineage: Lineage; trace: Trace }): ReactNode {
  const openHref = useOpenHref();
  const decision = lineage.nodes.find(({ id }) => id === trace.id);
  if (!decision) return null;
  return (
    <Stack>
      <Panel
        title="Decision"
        tone="orange"
        controls={<SegmentLink href={openHref(decision)}>Read all</SegmentLink>}
      >
        <div className="flex flex-col gap-1">
          <h3 className="text-label font-medium">{decision.key}</h3>
          <Tags record={decision} brief />
          <p className="line-clamp-4 text-muted">
            {decision.text ?? "No data: it was recorded without its text."}
          </p>
        </div>
        <RefutedClaimsNotice decisionId={decision.id} />
        {trace.circular ? (
          <Notice title="Circular" tone="warn">
            This decision is among its own ancestors.
          </Notice>
        ) : null}
      </Panel>
      <UnverifiedClaimsPanel lineage={lineage} trace={trace} />
      <Parents lineage={lineage} decision={decision} />
      <EvidencePanel decision={decision} evidence={trace.evidence} />
    </Stack>
  );
}
