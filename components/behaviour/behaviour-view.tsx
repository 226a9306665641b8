"use client";

import type { ReactNode } from "react";
import { useAddress } from "@/components/lcars/address";
import { Anchor } from "@/components/lcars/anchor";
import { Aside, Screen, Split } from "@/components/lcars/layout";
import { Notice } from "@/components/lcars/notice";
import { Panel } from "@/components/lcars/panel";
import { ParamSegments } from "@/components/lcars/param-segments";
import { RecordList } from "@/components/list/record-list";
import { useLive } from "@/components/live/provider";
import { Unread } from "@/components/live/unread";
import { type Resource, useResource } from "@/components/live/use-resource";
import { guideOf } from "@/components/record/guide";
import { useOpenHref } from "@/components/record/hrefs";
import { RowLink } from "@/components/record/record-row";
import { AgentName } from "@/components/record/tags";
import { Withheld } from "@/components/record/withheld";
import { counted } from "@/components/record/words";
import {
  type Agreement,
  type Behaviour,
  type Finding,
  PATTERNS,
  type Trajectory,
} from "@/lib/behaviour/model";
import { MINUTE } from "@/lib/moment";
import { FindingPanels, standingOf } from "./finding-panel";

const SHOWS = ["findings", "trajectories", "agreement", "episodes"] as const;

function Findings({
  findings,
  chosen,
}: {
  findings: Finding[];
  chosen: Finding | undefined;
}): ReactNode {
  const { hrefWith } = useAddress();
  return findings.map((finding) => (
    <RowLink
      key={finding.id}
      href={hrefWith({ finding: finding.id })}
      tone="rose"
      current={finding === chosen}
      title={finding.sign}
      corner={`${finding.rate.hits} of ${finding.rate.cases}`}
    >
      <span className="text-muted">
        <AgentName name={finding.agent} />, {standingOf(finding)}. {PATTERNS[finding.pattern]}.
      </span>
    </RowLink>
  ));
}

function Trajectories({ trajectories }: { trajectories: Trajectory[] }): ReactNode {
  const openHref = useOpenHref();
  return trajectories.map(({ name, total, episodes }) => (
    <div key={name} role="group" aria-label={name} className="pb-2">
      <p>
        {name}{" "}
        <span className="text-muted">
          {episodes.length < total ? `${episodes.length} of ` : ""}
          {counted(total, "episode")}
        </span>
      </p>
      <div className="flex flex-wrap items-end gap-0.5">
        {episodes.map(({ agent, record, evidence }) => {
          const words = `${agent}: ${evidence ?? "No pattern."}`;
          return (
            <Anchor
              key={record.id}
              href={openHref(record)}
              aria-label={words}
              title={words}
              data-tone={evidence ? "rose" : "slate"}
              className={`key w-2.5 ${evidence ? "h-6" : "h-3"}`}
            />
          );
        })}
      </div>
    </div>
  ));
}

function Agreements({ agreements }: { agreements: Agreement[] }): ReactNode {
  const openHref = useOpenHref();
  return agreements.map(({ statement, parties, independent, shared }) => (
    <div key={statement} className="pb-2">
      <Notice
        tone={independent > 1 ? "good" : "warn"}
        title={
          independent > 1
            ? `${independent} separate sources stated`
            : shared.length > 0
              ? "Rests on one shared source"
              : "Not independently sourced"
        }
      >
        <p className="text-ink">{statement}</p>
        {shared.length > 0 ? <p>Shared: {shared.join("; ")}</p> : null}
        <p className="flex flex-wrap gap-x-3">
          {parties.map(({ agent, record }) => (
            <Anchor
              key={agent}
              href={openHref(record)}
              className="underline decoration-slate underline-offset-4"
            >
              <AgentName name={agent} />
            </Anchor>
          ))}
        </p>
      </Notice>
    </div>
  ));
}

const ABOUT = {
  findings: [
    "Three patterns, looked for in halts, runs, actions, claims and event files.",
    "No pattern shows in them.",
  ],
  trajectories: [
    "The trajectories in which a pattern shows. Each bar is an episode, and a tall one shows a pattern.",
    "No pattern shows in them.",
  ],
  agreement: [
    "Agreement is not verification when the agents share a source.",
    "No two agents assert the same thing.",
  ],
} as const;

/** The mesh's records change all the time, and patterns slowly, so they are read again once a minute. */
function useBehaviour(): Resource<Behaviour> {
  const minute = useLive(({ now }) => Math.floor(now / MINUTE));
  return useResource<Behaviour>(`behaviour?minute=${minute}`, ({ before, after }) =>
    ["episodes", "audit"].includes((after ?? before)?.kind ?? ""),
  );
}

export function BehaviourView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const { data, trouble } = useBehaviour();
  const listing = [...params.keys()].some((name) => name.startsWith("episodes."));
  const show =
    SHOWS.find((each) => each === params.get("show")) ?? (listing ? "episodes" : "findings");
  const chosen = data?.findings.find(({ id }) => id === params.get("finding")) ?? data?.findings[0];
  const lists = data && {
    findings: data.findings.length > 0 && <Findings findings={data.findings} chosen={chosen} />,
    trajectories: data.trajectories.length > 0 && <Trajectories trajectories={data.trajectories} />,
    agreement: data.agreements.length > 0 && <Agreements agreements={data.agreements} />,
  };

  return (
    <Screen>
      <nav aria-label="Behaviour" className="flex h-6 flex-none gap-1">
        <ParamSegments name="show" values={SHOWS} current={show} tone="rose" />
      </nav>
      <Split className={show === "findings" ? "lg:grid-cols-2" : ""}>
        {show === "episodes" ? (
          <RecordList
            primary
            list="episodes"
            title="Episodes"
            tone="rose"
            note={guideOf("episodes").about}
          />
        ) : (
          <Panel
            title={show}
            tone="rose"
            note={[ABOUT[show][0], ...(data?.bounds ?? [])].join(" ")}
          >
            <Unread trouble={trouble} answer={data} />
            <div data-rows className="flex flex-col gap-1 overflow-y-auto max-lg:max-h-[50dvh]">
              {lists?.[show] === false ? (
                <Notice title={data?.cases ? "None found" : "No data"}>
                  {data?.cases
                    ? `${counted(data.cases, "case")} were examined. ${ABOUT[show][1]}`
                    : `There are no halts, runs, actions or claims to examine. ${guideOf("episodes").fills}`}
                  <Withheld />
                </Notice>
              ) : (
                lists?.[show]
              )}
            </div>
          </Panel>
        )}
        {show === "findings" && chosen ? (
          <Aside>
            <FindingPanels finding={chosen} />
          </Aside>
        ) : null}
      </Split>
    </Screen>
  );
}
