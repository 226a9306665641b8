import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref, useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { useTimeRange } from "@/components/records/format/time-range";
import { dayAndTime } from "@/components/records/format/time-words";
import { useLive } from "@/components/records/live/provider";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import { type IncidentTimeline, TimelineSort } from "@/lib/incidents/model";
import type { SpannedIncident } from "@/lib/model/kinds/incidents";
import { formatNumber } from "@/lib/text/words";
import { momentAfter } from "@/lib/time/moment";
import { incidentFilters } from "./incident-filters";

const TONES: Record<TimelineSort, Tone> = {
  "failed run": "bad",
  run: "blue",
  halt: "warn",
  message: "lilac",
  command: "good",
};

export function TimelineEntries({ timeline }: { timeline: IncidentTimeline }): ReactNode {
  const { entries, omissions } = timeline;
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
              title={text}
              corner={<Time at={at} />}
            >
              <span className="caption flex flex-wrap gap-x-3">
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

interface EventsChartProps {
  incident: SpannedIncident;
  timeline: IncidentTimeline;
}

export function EventsChart({
  incident,
  timeline: { buckets, stepMs },
}: EventsChartProps): ReactNode {
  const zone = useLive((state) => state.zone);
  const present = [...TimelineSort.options.entries()].filter(([part]) =>
    buckets.some(({ counts }) => counts[part]),
  );
  const rows = buckets.map(({ at, counts }) => {
    const below = momentAfter(stepMs, Date.parse(at));
    return {
      label: dayAndTime(at, zone),
      href: listHref("activity", incidentFilters(incident, at, below)),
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
