import type { ReactNode } from "react";
import { RateRows } from "@/components/records/charts/rate-rows";
import { useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { NoData } from "@/components/records/format/no-data";
import { Anchor } from "@/components/ui/anchor";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ShowMoreList } from "@/components/ui/show-more-list";
import { type Comparison, type Finding, PATTERNS, spreadOf } from "@/lib/behaviour/model";
import { counted } from "@/lib/text/words";

const points = (share: number): string =>
  `${share > 0 ? "+" : ""}${Math.round(100 * share)}`.replace("-", "−");

function Compared({ comparison, among }: { comparison: Comparison; among: string }): ReactNode {
  const { intervention, before, after, difference } = comparison;
  const href = useOpenHref()(intervention.record);
  return (
    <div className="flex flex-col gap-1">
      <Anchor href={href} className="font-medium hover:underline">
        <Time at={intervention.at} />: {intervention.summary}
      </Anchor>
      <RateRows
        unit={`Share of ${among}`}
        rows={[
          { label: "Before", href, tone: "lilac", rate: before },
          { label: "After", href, tone: "blue", rate: after },
        ]}
      />
      <p className="text-muted">
        {difference
          ? `The difference is ${points(difference.share)} points (${points(difference.low)} to ${points(difference.high)}).`
          : "There are too few cases to compare."}
      </p>
    </div>
  );
}

export function FindingPanels({ finding }: { finding: Finding }): ReactNode {
  const openHref = useOpenHref();
  const { sign, agent, pattern, rate, among, trajectories, independent, evidence, comparisons } =
    finding;
  return (
    <>
      <Panel title={sign} tone="rose">
        <p>
          {PATTERNS[pattern]}: <AgentName name={agent} /> shows it in {rate.hits} of {rate.cases}{" "}
          {among}, over {counted(trajectories, "trajectory", "trajectories")}.
        </p>
        <Notice title={spreadOf(finding)} tone={independent === 1 ? "warn" : "blue"}>
          {independent < trajectories
            ? "Trajectories that share a session or a source count as one. "
            : null}
          {independent === 1
            ? "It may well be serious, but it has not been seen to recur elsewhere. That justifies a temporary change to the agent, but not a lasting one."
            : "It recurs, so there is evidence for a lasting change to the agent."}
        </Notice>
      </Panel>
      <Panel
        title="Before and after"
        tone="blue"
        note={
          comparisons.length > 0
            ? "A difference does not prove a cause, since much else changes too. Cases in one trajectory are alike, so the intervals are too narrow."
            : null
        }
      >
        {comparisons.length === 0 ? (
          <NoData>
            No verdict, pause, budget change or message from the human falls among these {among}.
          </NoData>
        ) : (
          comparisons.map((each) => (
            <Compared key={each.intervention.record.id} comparison={each} among={among} />
          ))
        )}
      </Panel>
      <Panel
        title="Evidence"
        tone="peach"
        note={evidence.length < rate.hits ? `The latest ${evidence.length} of ${rate.hits}.` : null}
      >
        <ShowMoreList key={finding.id} most={25}>
          {evidence.map((each) => (
            <RowLink
              key={each.record.id}
              href={openHref(each.record)}
              tone="peach"
              title={each.evidence}
              corner={<Time at={each.at} />}
            >
              <span className="text-muted">{each.trajectory}</span>
            </RowLink>
          ))}
        </ShowMoreList>
      </Panel>
    </>
  );
}
