"use client";

import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { NoData } from "@/components/records/format/no-data";
import { RecordList } from "@/components/records/list/record-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useLive } from "@/components/records/live/provider";
import { changesKind, type Resource, useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { ParamSegments } from "@/components/ui/param-segments";
import { PillLink } from "@/components/ui/pill";
import { SegmentNav } from "@/components/ui/segment";
import type { Behaviour, Finding } from "@/lib/behaviour/model";
import { counted, formatNumber } from "@/lib/text/words";
import { MINUTE } from "@/lib/time/moment";
import { FindingPanels } from "./finding-panel";
import { Agreements, Findings, Trajectories } from "./lists";

const SHOWS = ["findings", "trajectories", "agreement", "episodes"] as const;

const NO_PATTERN = "No pattern shows in them.";

/** `none` is what a list says when cases were examined and it is still empty. */
const TEXTS = {
  findings: {
    about: "Compositor looks for three patterns in halts, runs, actions, claims and event files.",
    none: NO_PATTERN,
  },
  trajectories: {
    about:
      "The trajectories in which a pattern shows. Each bar is an episode, and is tall if the pattern shows in it.",
    none: NO_PATTERN,
  },
  agreement: {
    about: "Agreement is not verification when the agents share a source.",
    none: "No two agents assert the same thing.",
  },
};

/** The mesh's records change constantly but patterns change slowly, so fetch once a minute. */
function useBehaviour(finding: string, whole: string): Resource<Behaviour> {
  const minute = useLive(({ now }) => Math.floor(now / MINUTE));
  return useResource(
    "GET behaviour",
    { query: { finding, whole }, version: minute },
    changesKind("episodes", "audit"),
  );
}

interface PatternListProps {
  show: keyof typeof TEXTS;
  behaviour: Behaviour;
  chosen: Finding | undefined;
}

function PatternList({ show, behaviour, chosen }: PatternListProps): ReactNode {
  const { hrefWith } = useAddress();
  const { findings, trajectories, agreements, totals, cases } = behaviour;
  const list = show === "agreement" ? "agreements" : show;
  const more = totals[list] - behaviour[list].length;
  if (behaviour[list].length === 0) {
    return cases > 0 ? (
      <NoData title="None found">
        {counted(cases, "case was", "cases were")} examined. {TEXTS[show].none}
      </NoData>
    ) : (
      <NoData>
        There are no halts, runs, actions or claims to examine. {guideOf("episodes").fills}
      </NoData>
    );
  }
  return (
    <>
      {show === "findings" ? <Findings findings={findings} chosen={chosen} /> : null}
      {show === "trajectories" ? <Trajectories trajectories={trajectories} /> : null}
      {show === "agreement" ? <Agreements agreements={agreements} /> : null}
      {more > 0 ? (
        <PillLink tone="slate" className="flex-none self-end" href={hrefWith({ whole: "true" })}>
          {formatNumber(more)} more
        </PillLink>
      ) : null}
    </>
  );
}

export function BehaviourView(): ReactNode {
  const { params } = useAddress();
  const asked = params.get("finding") ?? "";
  const { data, problem, stale } = useBehaviour(asked, params.get("whole") ?? "");
  const listing = [...params.keys()].some((name) => name.startsWith("episodes."));
  const show =
    SHOWS.find((each) => each === params.get("show")) ?? (listing ? "episodes" : "findings");
  const chosen = data?.findings.find(({ id }) => asked === "" || id === asked);
  const isGone = asked !== "" && !stale && !chosen;

  return (
    <Screen>
      <SegmentNav aria-label="Behaviour">
        <ParamSegments name="show" values={SHOWS} current={show} />
      </SegmentNav>
      <Split className={show === "findings" ? "lg:grid-cols-2" : ""}>
        {show === "episodes" ? (
          <RecordList primary list="episodes" title="Episodes" tone="rose" explained />
        ) : (
          <Panel
            title={show}
            tone="rose"
            note={[TEXTS[show].about, ...(data?.bounds ?? [])].join(" ")}
          >
            <NotLoaded problem={problem} answer={data} />
            <div
              key={show}
              data-rows
              className="flex flex-col gap-1 overflow-y-auto max-lg:max-h-[50dvh]"
            >
              {data ? <PatternList show={show} behaviour={data} chosen={chosen} /> : null}
            </div>
          </Panel>
        )}
        {show === "findings" && (chosen || isGone) ? (
          <Aside>
            {chosen ? (
              <FindingPanels finding={chosen} />
            ) : (
              <NoData title="No such finding">
                The finding that this link names is not in the present data.
              </NoData>
            )}
          </Aside>
        ) : null}
      </Split>
    </Screen>
  );
}
