"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { CommandWithNote } from "@/components/records/controls/simple-commands";
import { listHref, useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { AgentName } from "@/components/records/format/tags";
import { Text } from "@/components/records/format/text";
import { Time } from "@/components/records/format/time";
import { ALL_TIME, useTimeRange } from "@/components/records/format/time-range";
import { dayAndTime, fullTime } from "@/components/records/format/time-words";
import { ExportMenu } from "@/components/records/list/export-menu";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded, NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useLive } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Figure, Figures } from "@/components/ui/figure";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Failure, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { SegmentLink } from "@/components/ui/segment";
import type { Tone } from "@/components/ui/tone";
import { type IncidentTimeline, TimelineSort } from "@/lib/incidents/model";
import { REPORT_FORMATS } from "@/lib/incidents/report";
import { countedIn, hasSpan, type SpannedIncident } from "@/lib/model/kinds/incidents";
import { dollarsInWords, formatNumber } from "@/lib/text/words";
import { momentAfter, spanInWords } from "@/lib/time/moment";

const TONES: Record<TimelineSort, Tone> = {
  "failed run": "bad",
  run: "blue",
  halt: "warn",
  message: "lilac",
  command: "good",
};

/** The filters that list what an incident's agents did in a span. */
function during(
  { agents }: SpannedIncident,
  from: string,
  below: string,
  more: string[][] = [],
): string {
  return new URLSearchParams([
    ["at.from", from],
    ["at.below", below],
    ...agents.map((agent) => ["agent", agent]),
    ...more,
  ]).toString();
}

function IncidentFigures({ incident }: { incident: SpannedIncident }): ReactNode {
  const { type, at, endedAt, lastAt, count, cost, costUsd, recursEveryMs } = incident;
  const zone = useLive((state) => state.zone);
  const now = useLive((state) => state.now);
  const own = useOpenHref()(incident);
  const within = (...more: string[][]): string =>
    during(incident, at, momentAfter(1, Date.parse(lastAt)), more);
  const noun = countedIn(incident);
  const counted: Record<string, string> = {
    "failed-runs": listHref("runs", within(["failed", "true"])),
    "halt-loop": listHref("messages", within(["type", "halt"])),
  };
  return (
    <Figures long>
      <Figure
        href={own}
        tone={endedAt === null ? "bad" : "blue"}
        label={endedAt === null ? "Going on" : "Lasted"}
        value={spanInWords((endedAt === null ? now : Date.parse(endedAt)) - Date.parse(at))}
        detail={`from ${fullTime(at, zone)}`}
      />
      {noun === null ? null : (
        <Figure
          href={counted[type ?? ""] ?? own}
          tone="peach"
          label={`${noun}s`}
          value={formatNumber(count)}
          detail={
            recursEveryMs === null
              ? `the last on ${fullTime(lastAt, zone)}`
              : `it recurs about every ${spanInWords(1.05 * recursEveryMs)}`
          }
        />
      )}
      <Figure
        href={listHref("runs", within(["started", "true"]))}
        tone="orange"
        label="Cost"
        value={
          costUsd === null ? (cost === null ? null : formatNumber(cost)) : dollarsInWords(costUsd)
        }
        detail={
          costUsd === null
            ? cost === null
              ? "no run in it states a cost"
              : "budget units, for the runs that started"
            : "for the runs that started"
        }
      />
    </Figures>
  );
}

function Entries({ timeline: { entries, omissions } }: { timeline: IncidentTimeline }): ReactNode {
  const openHref = useOpenHref();
  const { from, below } = useTimeRange();
  const shown = entries.filter(
    ({ at, lastAt }) => (!from || lastAt >= from) && (!below || at < below),
  );
  return (
    <div data-primary className="relative min-h-0 flex-1 lg:overflow-y-auto">
      {omissions.map((omission) => (
        <p key={omission} className="mb-2 text-muted">
          {omission}
        </p>
      ))}
      {shown.length === 0 ? (
        <Notice title="No data">No run, message or command is on record for this time.</Notice>
      ) : null}
      <ol data-rows className="flex flex-col gap-1">
        {shown.map(({ sort, text, agent, at, lastAt, count, record }) => (
          <li key={record.id}>
            <RowLink
              href={openHref(record)}
              tone={TONES[sort]}
              title={<Text text={text} />}
              corner={<Time at={at} />}
            >
              <span className="caps flex flex-wrap gap-x-3 font-normal tracking-wider text-muted">
                {agent === null ? null : <AgentName name={agent} />}
                <span>{sort}</span>
                {count > 1 ? (
                  <span className="text-peach">
                    {formatNumber(count)} times, until <Time at={lastAt} />
                  </span>
                ) : null}
              </span>
            </RowLink>
          </li>
        ))}
      </ol>
    </div>
  );
}

function EventsChart({
  incident,
  timeline: { buckets, stepMs },
}: {
  incident: SpannedIncident;
  timeline: IncidentTimeline;
}): ReactNode {
  const zone = useLive((state) => state.zone);
  const present = [...TimelineSort.options.entries()].filter(([part]) =>
    buckets.some(({ counts }) => counts[part]),
  );
  const rows = buckets.map(({ at, counts }) => {
    const below = momentAfter(stepMs, Date.parse(at));
    return {
      label: dayAndTime(at, zone),
      href: listHref("activity", during(incident, at, below)),
      span: { from: at, below },
      values: present.map(([part]) => counts[part] ?? 0),
    };
  });
  const series = present.map(([, sort]) => ({ label: `${sort}s`, tone: TONES[sort] }));
  return (
    <ChartPanel
      title="Events"
      tone="lilac"
      form="columns"
      className="min-h-52"
      chart={{ category: `time in ${zone}`, unit: "events", series, rows }}
      empty="Nothing is on record for this time."
    />
  );
}

function Causes({ incident: { causes, firstCause } }: { incident: SpannedIncident }): ReactNode {
  return (
    <Panel title="Causes" tone="peach" note="Ids and numbers that differ are shown as “…”.">
      <ul className="flex flex-col gap-2">
        {causes.map(({ text, count, refusal }) => (
          <li key={`${String(refusal)} ${text}`} className="flex gap-3">
            <span className="caps w-10 flex-none text-right text-label text-peach tabular-nums">
              {formatNumber(count)}
            </span>
            <p className="min-w-0 wrap-anywhere">
              <Text text={text} />
              <span className="block text-muted">
                {refusal
                  ? "A refusal: the run never started."
                  : text === firstCause && causes.length > 1
                    ? "The first cause."
                    : null}
              </span>
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Notes({
  incident: { id, notes, acknowledgedBy },
}: {
  incident: SpannedIncident;
}): ReactNode {
  const command = useCommand();
  return (
    <Panel
      title="Notes"
      tone="sand"
      note={
        <Text
          text={
            acknowledgedBy === null
              ? "Nobody has acknowledged it."
              : `${acknowledgedBy} has acknowledged it.`
          }
        />
      }
    >
      {notes.map(({ by, at, text }) => (
        <p key={at + by} className="wrap-anywhere whitespace-pre-wrap">
          <span className="block text-muted">
            <Text text={by} />, <Time at={at} />
          </span>
          <Text text={text} />
        </p>
      ))}
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
      {acknowledgedBy === null && !command.barred ? (
        <Pill
          tone="good"
          disabled={command.busy}
          className="min-w-28 self-start"
          onClick={() => void command.send("POST incidents/{id}/acknowledgement", { id, body: {} })}
        >
          Acknowledge
        </Pill>
      ) : null}
      <CommandWithNote
        label="Add a note"
        noteLabel="Your note"
        send={({ send }, note) => send("POST incidents/{id}/notes", { id, body: { note } })}
      />
    </Panel>
  );
}

/** An incident's post-mortem. */
export function IncidentView({ id }: { id: string }): ReactNode {
  const { data: incident, problem } = useRecord("incidents", id);
  const { hrefWith } = useAddress();
  const { from, below } = useTimeRange();
  const timeline = useResource(
    "GET incidents/{id}/timeline",
    { id },
    ({ after }) =>
      after?.kind === "incidents" || after?.kind === "audit" || incident?.endedAt === null,
  );
  if (!incident || !hasSpan(incident))
    return <NotLoadedPanel title="Incident" tone="blue" problem={problem ?? timeline.problem} />;
  return (
    <Screen>
      <div className="flex-none">
        <h2 className="text-title leading-8 font-medium">
          <Text text={incident.description ?? ""} />
        </h2>
        {incident.caveats.map((caveat) => (
          <p key={caveat} className="text-warn">
            {caveat}
          </p>
        ))}
      </div>
      <IncidentFigures incident={incident} />
      <Split>
        <Panel
          title="Timeline"
          tone="blue"
          note="Runs, messages, verdicts and pauses, from half an hour before it to half an hour after."
          controls={
            <>
              {(from ?? below) ? (
                <SegmentLink tone="ink" href={hrefWith(ALL_TIME)}>
                  Whole span
                </SegmentLink>
              ) : null}
              <ExportMenu
                of="the post-mortem"
                choices={Object.entries(REPORT_FORMATS).map(([format, { label }]) => [
                  format,
                  label,
                ])}
                path={`incidents/${encodeURIComponent(id)}/report`}
                params={new URLSearchParams()}
              />
            </>
          }
        >
          <NotLoaded problem={timeline.problem} answer={timeline.data} />
          {timeline.data ? <Entries timeline={timeline.data} /> : null}
        </Panel>
        <Aside>
          {incident.causes.length > 0 ? <Causes incident={incident} /> : null}
          {timeline.data ? <EventsChart incident={incident} timeline={timeline.data} /> : null}
          <Notes incident={incident} />
        </Aside>
      </Split>
    </Screen>
  );
}
