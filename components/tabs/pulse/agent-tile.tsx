"use client";

import type { ReactNode } from "react";
import { BudgetReading } from "@/components/records/format/budget-reading";
import { agentHref, incidentHref, listHref, runHref } from "@/components/records/format/hrefs";
import { Term } from "@/components/records/format/term";
import { Time } from "@/components/records/format/time";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { CardLine } from "@/components/records/psychometrics/card-line";
import { Anchor } from "@/components/ui/anchor";
import { Segment } from "@/components/ui/segment";
import { seriesTone } from "@/components/ui/tone";
import { isReported } from "@/lib/agents/place";
import type { Agent } from "@/lib/model/kinds/agents";
import { stateTone } from "@/lib/model/tags";
import { counted, formatNumber, inWords } from "@/lib/text/words";

function Row({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-6 items-center gap-2 touch:min-h-11">
      <dt className="caption flex-none">{label}</dt>
      <dd className="flex min-w-0 flex-1 justify-end text-right">{children}</dd>
    </div>
  );
}

function Absent({ why }: { why: string }): ReactNode {
  return <span className="text-muted">{why}</span>;
}

/** Stands in for a private field that is null, which it always is for a reader who may not see it. */
function AbsentOrWithheld({ why }: { why: string }): ReactNode {
  return <Absent why={useSeesAllTiers() ? why : "withheld"} />;
}

/** A nominal agent's full reason would fill the card, so only its first sentence is shown. */
function Reason({ agent }: { agent: Agent }): ReactNode {
  const warning = useSummary("attention").find(
    (item) => item.agent === agent.id && item.severity !== "info",
  );
  if (agent.status !== "nominal" || agent.pauseEffect) {
    return <p>{agent.reason}</p>;
  }
  return (
    <p className="line-clamp-3">
      {agent.reason.split(/(?<=\.) /)[0]}{" "}
      {warning ? <span className="text-warn">See Attention: {warning.title}</span> : null}
    </p>
  );
}

function Enforced({ agent: { enforcement } }: { agent: Agent }): ReactNode {
  if (!enforcement) return <AbsentOrWithheld why="not enforced" />;
  const { unseenCalls } = enforcement;
  return unseenCalls > 0 ? (
    <span className="text-warn">its hook missed {counted(unseenCalls, "call")}</span>
  ) : (
    "enforced"
  );
}

function Backlog({ agent: { id, backlog, watched, origins } }: { agent: Agent }): ReactNode {
  const onlyReports = origins.length > 0 && origins.every(({ folder }) => isReported(folder));
  const hasFolder = watched && !onlyReports;
  if (backlog === null)
    return <AbsentOrWithheld why={hasFolder ? "no message table" : "not reported"} />;
  const words = `${formatNumber(backlog)} unprocessed`;
  // An agent with no watched folder reports this figure itself, so no list holds its messages.
  if (!hasFolder) return <span className="tabular-nums">{words}</span>;
  return (
    <Anchor
      href={listHref("messages", { unprocessedBy: id })}
      className="tabular-nums hover:underline"
    >
      {words}
    </Anchor>
  );
}

export function AgentTile({ agent }: { agent: Agent }): ReactNode {
  const incident = useSummary("incidents").find((each) => each.agent === agent.id);
  return (
    <article
      aria-label={agent.id}
      data-tone={seriesTone(agent.colour)}
      className="flex max-w-2xl min-w-0 flex-col [--bar:--spacing(7)] [--inner:--spacing(2)] [--outer:--spacing(5)] [--rail:--spacing(2)]"
    >
      <div className="flex">
        <div data-turn="down" className="elbow -mb-2 h-9" />
        <h3 className="-ml-px flex h-(--bar) min-w-0 flex-1 gap-1">
          <Anchor
            href={agentHref(agent.id)}
            title={agent.id}
            className="key caps min-w-0 flex-1 truncate pr-2 text-label leading-7"
          >
            {agent.id}
          </Anchor>
          <Segment tone={stateTone(agent.status)} className="rounded-r-full">
            {agent.status}
          </Segment>
        </h3>
      </div>
      <div className="relative mt-1 flex flex-1 flex-col justify-between border-l-(length:--rail) border-tone pr-1 pl-3">
        <Reason agent={agent} />
        <dl>
          <Row label="Reported">
            {agent.at ? <Time at={agent.at} form="relative" /> : <Absent why="never" />}
          </Row>
          <Row label={<Term field="budget" />}>
            {agent.budget ? (
              <BudgetReading budget={agent.budget} />
            ) : (
              <AbsentOrWithheld why="none recorded" />
            )}
          </Row>
          <Row label={<Term field="backlog" />}>
            <Backlog agent={agent} />
          </Row>
          {agent.doing ? (
            <Row label="Now">
              <Anchor href={runHref(agent.doing.runId)} className="truncate hover:underline">
                {agent.doing.tool === null ? "thinking" : `calling ${agent.doing.tool}`},{" "}
                <Time at={agent.doing.since} form="relative" />
              </Anchor>
            </Row>
          ) : null}
          {incident ? (
            <Row label="Incident">
              <Anchor
                href={incidentHref(incident.id)}
                className="truncate text-warn hover:underline"
              >
                {inWords(incident.type ?? "")},{" "}
                {incident.endedAt ? <Time at={incident.endedAt} form="relative" /> : "going on"}
              </Anchor>
            </Row>
          ) : null}
          <Row label="Rules">
            <Enforced agent={agent} />
          </Row>
          <Row label={<Term field="agentState" />}>
            <CardLine agent={agent.id} />
          </Row>
        </dl>
      </div>
    </article>
  );
}
