"use client";

import { type ReactNode, useState } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { TimePanel } from "@/components/records/charts/time-panel";
import { Confirm } from "@/components/records/controls/confirm";
import { incidentHref } from "@/components/records/format/hrefs";
import { RecordRow } from "@/components/records/format/record-row";
import { type TimeRange, useTimeRange } from "@/components/records/format/time-range";
import { localInputOf } from "@/components/records/format/time-words";
import { RecordList } from "@/components/records/list/record-list";
import { useSummary } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { useNavigate } from "@/components/ui/anchor";
import { fieldPropsOf, TextField } from "@/components/ui/field";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { hasSpan } from "@/lib/model/kinds/incidents";

function OpeningForm({ range, onCancel }: { range: TimeRange; onCancel: () => void }): ReactNode {
  const command = useCommand();
  const navigate = useNavigate();
  const [typed, setTyped] = useState({
    title: "",
    agents: "",
    from: localInputOf(range.from),
    until: localInputOf(range.below),
  });
  const field = fieldPropsOf(typed, setTyped);

  async function open(): Promise<void> {
    const agents = typed.agents.split(",").filter((name) => name.trim() !== "");
    const body = {
      title: typed.title,
      agents,
      at: new Date(typed.from).toJSON(),
      endedAt: new Date(typed.until).toJSON(),
    };
    const opened = await command.send("POST incidents", { body });
    if (opened) navigate(incidentHref(opened.answer.id));
  }

  return (
    <Confirm command={command} label="Open the incident" onConfirm={open} onCancel={onCancel}>
      <TextField autoFocus required label="What happened" {...field("title")} />
      <TextField required label="From" type="datetime-local" {...field("from")} />
      <TextField required label="Until" type="datetime-local" {...field("until")} />
      <TextField
        label="Agents, with commas between"
        placeholder="The whole mesh"
        {...field("agents")}
      />
    </Confirm>
  );
}

export function IncidentsView(): ReactNode {
  const range = useTimeRange();
  const counts = useSummary("counts");
  const [isOpening, setOpening] = useState(false);
  return (
    <SplitScreen>
      <RecordList
        primary
        list="incidents"
        title="Incidents"
        tone="blue"
        explained
        empty={{ title: "None so far" }}
        row={(record) => (
          <RecordRow
            record={record}
            href={
              record.kind === "incidents" && hasSpan(record) ? incidentHref(record.id) : undefined
            }
          />
        )}
      />
      <Aside>
        <Panel
          title="By hand"
          tone="orange"
          note="Any period can have a timeline, notes and a post-mortem."
        >
          {isOpening ? (
            <OpeningForm range={range} onCancel={() => setOpening(false)} />
          ) : (
            <Pill tone="sand" onClick={() => setOpening(true)} className="self-start">
              Open an incident
            </Pill>
          )}
        </Panel>
        {counts.incidents ? (
          <>
            <TimePanel kind="incidents" tone="peach" />
            <BreakdownPanel list="incidents" by="type" tone="lilac" />
            <BreakdownPanel list="incidents" by="agent" tone="sand" />
          </>
        ) : null}
      </Aside>
    </SplitScreen>
  );
}
