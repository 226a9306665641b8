"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Time } from "@/components/records/format/time";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { useTableToggle } from "@/components/ui/charts/table-toggle";
import { Columns, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Construct, Input } from "@/lib/model/constructs";
import type { Psychometrics, TrailPoint } from "@/lib/model/kinds/psychometrics";
import { calibrationOf } from "@/lib/psychometrics/calibration";
import { formatNumber, inWords } from "@/lib/text/words";
import { isoTime } from "@/lib/time/moment";
import { ReadingPanel } from "./reading-panel";
import { useTrail } from "./use-profiles";

const HistoryChart = dynamic(async () => (await import("./history-chart")).HistoryChart, {
  ssr: false,
});

const RESULT_TONES = { pass: "good", fail: "warn", "no data": "slate" };

function History({ trail }: { trail: TrailPoint[] }): ReactNode {
  const [asTable, toggle] = useTableToggle("History");
  const rows = trail
    .toReversed()
    .map(({ at, load, reserve, valence, activation }) => [
      <Time key="at" at={isoTime(at)} />,
      load,
      reserve,
      valence,
      activation,
    ]);
  return (
    <Panel title="History" tone="orange" controls={trail.length > 1 ? toggle : null}>
      {trail.length < 2 ? (
        <Notice title="No data">
          This fills from the agent’s snapshots, and from its readings while Compositor runs.
        </Notice>
      ) : asTable ? (
        <PlainTable heads={["Time", "Load", "Reserve", "Valence", "Activation"]} rows={rows} />
      ) : (
        <div className="relative min-h-56 flex-auto">
          <div className="absolute inset-0">
            <HistoryChart trail={trail} />
          </div>
        </div>
      )}
    </Panel>
  );
}

function Calibration({ profile }: { profile: Psychometrics }): ReactNode {
  const { data, problem } = useResource("GET companions", {});
  return (
    <Panel title="Calibration checks" tone="sand">
      {data ? (
        <ul className="flex flex-col gap-2">
          {calibrationOf(profile, data.tokensPerCall).map(({ name, result, detail }) => (
            <li key={name} data-tone={RESULT_TONES[result]}>
              <span className="caps block text-label text-tone">
                {inWords(name)}: {result}
              </span>
              {detail}
            </li>
          ))}
        </ul>
      ) : (
        <NotLoaded problem={problem} />
      )}
    </Panel>
  );
}

function Inputs({ inputs }: Pick<Psychometrics, "inputs">): ReactNode {
  const rows = Input.options.map((name) => {
    const input = inputs[name];
    const source = input && (
      <span className="text-muted">
        {input.from}
        {input.at ? ", " : null}
        {input.at ? <Time at={input.at} form="relative" /> : null}
      </span>
    );
    return [inWords(name), input && formatNumber(input.value), source ?? ""];
  });
  return (
    <Panel title="Inputs" tone="slate" className="@3xl:col-span-2">
      <PlainTable whole heads={["Input", "Value", "From"]} rows={rows} />
    </Panel>
  );
}

/** All of one agent's readings, in as many columns as there is room for. */
export function Profile({ profile }: { profile: Psychometrics }): ReactNode {
  const trail = useTrail(profile);
  const { concern, reason, contradictions } = profile;
  return (
    <Stack className="@container">
      {concern === null ? null : (
        <Notice title={concern} tone="warn">
          {reason}
        </Notice>
      )}
      {contradictions.length === 0 ? null : (
        <Notice title="Readings that contradict each other" tone="rose">
          {contradictions.map((words) => (
            <p key={words}>{words}</p>
          ))}
        </Notice>
      )}
      <Columns className="@3xl:grid-cols-2 @6xl:grid-cols-3">
        {Construct.options.map((name) => (
          <ReadingPanel key={name} name={name} profile={profile} trail={trail} />
        ))}
        <History trail={trail} />
        <Calibration profile={profile} />
        <Inputs inputs={profile.inputs} />
      </Columns>
    </Stack>
  );
}
