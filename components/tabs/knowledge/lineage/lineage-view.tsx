"use client";

import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { NoData } from "@/components/records/format/no-data";
import { ExportMenu } from "@/components/records/list/export-menu";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Aside, SplitScreen, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill, PillLink } from "@/components/ui/pill";
import { SegmentLink } from "@/components/ui/segment";
import { drawingOf, linkedPart, MOST_DRAWN } from "@/lib/lineage/layout";
import type { Lineage } from "@/lib/lineage/model";
import { counted } from "@/lib/text/words";
import { Canvas } from "./canvas";
import { DecisionDetail } from "./decision-detail";
import { focusOn, touchesLineage } from "./focus";
import { MostAtStakePanel } from "./most-at-stake";
import { Outline } from "./outline";
import { ReachPanel } from "./reach";
import { RecordPicker } from "./record-picker";
import { UnresolvedPanel } from "./unresolved";

const FORMATS: [string, string][] = [
  ["markdown", "Markdown report"],
  ["svg", "SVG"],
  ["mermaid", "Mermaid"],
  ["prov", "PROV-JSON"],
];

export function LineageView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const query = new URLSearchParams(
    [...params].filter(([name]) => /^(decision|agent)$/.test(name)),
  );
  const asOutline = params.get("as") === "outline";
  const { data, problem, stale } = useResource("GET lineage", { query }, touchesLineage);
  const lineage = problem && !problem.isTransient ? null : data;

  // On a phone, the link that chose another decision may be far below the graph that shows it.
  const top = useRef<HTMLDivElement>(null);
  const subject = query.toString();
  const seen = useRef(subject);
  useEffect(() => {
    if (seen.current !== subject) top.current?.scrollIntoView({ block: "nearest" });
    seen.current = subject;
  }, [subject]);

  return (
    <SplitScreen className="lg:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
      <Stack>
        <Panel
          className="lg:min-h-0 lg:flex-1"
          title="Lineage"
          tone="lilac"
          controls={
            <>
              <SegmentLink
                current={asOutline}
                href={hrefWith({ as: asOutline ? null : "outline" })}
              >
                Outline
              </SegmentLink>
              {lineage ? (
                <ExportMenu
                  of="the lineage"
                  choices={FORMATS}
                  path="lineage/export"
                  params={query}
                />
              ) : null}
            </>
          }
        >
          <div ref={top} className="flex flex-none flex-wrap items-center gap-x-1 gap-y-2">
            <p className="min-w-64 flex-1 text-muted">{lineage ? summaryOf(lineage) : null}</p>
            {query.has("decision") ? (
              <PillLink tone="slate" href={hrefWith({ decision: null, agent: null })}>
                Whole graph
              </PillLink>
            ) : null}
            <RecordPicker
              kind="decisions"
              label="Find a decision"
              trigger={<Pill tone="sand">Find a decision</Pill>}
              onPick={focusOn}
            />
          </div>
          <NotLoaded problem={problem} answer={lineage} title="The lineage could not be read" />
          {lineage ? <Graph lineage={lineage} asOutline={asOutline} /> : null}
        </Panel>
        {lineage?.traces.map((trace) => (
          <ReachPanel key={trace.id} lineage={lineage} trace={trace} />
        ))}
      </Stack>
      <Aside key={lineage?.traces[0]?.id}>
        {lineage?.traces.map((trace) => (
          <DecisionDetail key={trace.id} lineage={lineage} trace={trace} />
        ))}
        {lineage?.traces.length === 0 ? <MostAtStakePanel /> : null}
        {lineage?.traces.length === 0 && !stale ? <UnresolvedPanel lineage={lineage} /> : null}
      </Aside>
    </SplitScreen>
  );
}

/** The decisions as a drawing, or as an outline if that is asked for or the drawing is too large. */
function Graph({ lineage, asOutline }: { lineage: Lineage; asOutline: boolean }): ReactNode {
  const isEmpty = lineage.edges.length + lineage.traces.length === 0;
  const drawing = useMemo(
    () => (isEmpty || asOutline ? null : drawingOf(linkedPart(lineage))),
    [lineage, isEmpty, asOutline],
  );
  if (isEmpty) {
    return (
      <NoData>
        No decision names another. Links come from the derives_from column, from the words after
        “Derives from:” in a decision’s text, and from researchers.
      </NoData>
    );
  }
  if (drawing) return <Canvas drawing={drawing} traces={lineage.traces} />;
  return (
    <>
      {asOutline ? null : (
        <Notice title="Too large to draw">
          A drawing holds up to {MOST_DRAWN.nodes} decisions and {MOST_DRAWN.edges} links. Choose a
          decision to see its part.
        </Notice>
      )}
      <Outline key={lineage.traces[0]?.id} lineage={lineage} />
    </>
  );
}

function summaryOf({ nodes, edges, traces }: Lineage): string {
  const links = counted(edges.length, "link");
  if (traces.length > 0)
    return `${counted(nodes.length, "decision")} and ${links} in this line of descent.`;
  const linked = new Set(edges.flatMap(({ childId, parentId }) => [childId, parentId])).size;
  return `${links} among ${linked} of ${counted(nodes.length, "decision")}. Choose one to trace it.`;
}
