"use client";

import type { ReactNode } from "react";
import { CommandWithNote } from "@/components/records/controls/simple-commands";
import { Time } from "@/components/records/format/time";
import { ALL_TIME, useHasTimeRange } from "@/components/records/format/time-range";
import { ExportMenu } from "@/components/records/list/export-menu";
import { useRecord } from "@/components/records/list/use-record";
import { CommandPill } from "@/components/records/live/command-pill";
import { NotLoaded, NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import { REPORT_FORMATS } from "@/lib/incidents/report";
import { hasSpan, type SpannedIncident } from "@/lib/model/kinds/incidents";
import { formatNumber } from "@/lib/text/words";
import { IncidentFigures } from "./incident-figures";
import { EventsChart, TimelineEntries } from "./incident-timeline";

const REPORT_CHOICES = Object.entries(REPORT_FORMATS).map(
  ([format, { label }]): [string, string] => [format, label],
);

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
              {text}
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

function Notes({ incident }: { incident: SpannedIncident }): ReactNode {
  const { id, notes, acknowledgedBy } = incident;
  const command = useCommand();
  return (
    <Panel title="Notes" tone="sand" note={`${acknowledgedBy ?? "Nobody"} has acknowledged it.`}>
      {notes.map(({ by, at, text }) => (
        <p key={at + by} className="wrap-anywhere whitespace-pre-wrap">
          <span className="block text-muted">
            {by}, <Time at={at} />
          </span>
          {text}
        </p>
      ))}
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
      {acknowledgedBy === null ? (
        <CommandPill
          command={command}
          tone="good"
          className="min-w-28 self-start"
          onPress={() => command.send("POST incidents/{id}/acknowledgement", { id, body: {} })}
        >
          Acknowledge
        </CommandPill>
      ) : null}
      <CommandWithNote
        id={id}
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
  const hasRange = useHasTimeRange();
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
        <h2 className="text-title leading-8 font-medium">{incident.description}</h2>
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
              {hasRange ? (
                <SegmentLink tone="ink" href={hrefWith(ALL_TIME)}>
                  Whole span
                </SegmentLink>
              ) : null}
              <ExportMenu
                of="the post-mortem"
                choices={REPORT_CHOICES}
                path={`incidents/${encodeURIComponent(id)}/report`}
              />
            </>
          }
        >
          <NotLoaded problem={timeline.problem} answer={timeline.data} />
          {timeline.data ? <TimelineEntries timeline={timeline.data} /> : null}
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
