"use client";

import { type ReactNode, useState } from "react";
import { listHref, useOpenHref } from "@/components/records/format/hrefs";
import { AgentName } from "@/components/records/format/tags";
import { Time } from "@/components/records/format/time";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { editAddress, useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { Choice } from "@/components/ui/choice";
import { Columns, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import {
  type Diagnosis,
  type DiagnosticReport,
  LEVELS,
  RESULTS,
  Scope,
  Subsystem,
} from "@/lib/diagnostics/model";
import { kindInfoOf } from "@/lib/model/catalogue";
import { KINDS } from "@/lib/model/record";
import { formatNumber, inWords } from "@/lib/text/words";

const TONES = { fail: "bad", warn: "warn", "no data": "slate", pass: "good" };

function DiagnosisRow({ diagnosis }: { diagnosis: Diagnosis }): ReactNode {
  const { area, check, agent, result, detail, examples, remedy, record } = diagnosis;
  const openHref = useOpenHref();
  return (
    <li data-tone={TONES[result]} className="flex gap-3">
      <span className="caps w-16 flex-none bg-tone px-2 text-right text-label leading-6 text-black">
        {result}
      </span>
      <div className="min-w-0">
        <p className="caps flex flex-wrap gap-x-3 text-label leading-6">
          {record ? (
            <Anchor href={openHref(record)} className="link">
              {check}
            </Anchor>
          ) : (
            check
          )}
          {agent === null ? null : <AgentName name={agent} />}
          {area === "liveness" ? null : <span className="font-normal text-muted">{area}</span>}
        </p>
        <p>{detail}</p>
        {examples?.map((example, place) => (
          <p key={place} title={example} className="line-clamp-1 pl-3 break-all text-muted">
            {example}
          </p>
        ))}
        {remedy === null ? null : (
          <p>
            <span className="caps mr-2 tracking-wider text-tone">Remedy</span>
            {remedy}
          </p>
        )}
      </div>
    </li>
  );
}

function Results({ report }: { report: DiagnosticReport }): ReactNode {
  const { findings, counts, at, ok } = report;
  const tally = RESULTS.map(
    (result) => `${findings.filter((each) => each.result === result).length} ${result}`,
  );
  const rows = KINDS.filter((kind) => counts[kind]).map((kind) => [
    <Anchor key="kind" href={listHref(kind)} className="link">
      {inWords(kindInfoOf(kind).noun[1])}
    </Anchor>,
    formatNumber(counts[kind] ?? 0),
  ]);
  return (
    <Columns className="lg:grid-cols-[minmax(0,7fr)_minmax(0,3fr)]">
      <Panel
        title="Findings"
        tone={ok ? "blue" : "bad"}
        note={
          <>
            {tally.join(", ")}. As of <Time at={at} form="relative" />.
          </>
        }
      >
        <ul className="flex flex-col gap-3">
          {findings.map((finding, place) => (
            <DiagnosisRow key={place} diagnosis={finding} />
          ))}
        </ul>
      </Panel>
      <Panel title="Counts" tone="lilac">
        <PlainTable whole numeric heads={["Kind", "Records"]} rows={rows} />
      </Panel>
    </Columns>
  );
}

export function DiagnosticsView(): ReactNode {
  const { params } = useAddress();
  const { level, subsystem } = Scope.safeParse(Object.fromEntries(params)).data ?? Scope.parse({});
  const [run, setRun] = useState(0);
  const allowed = useSeesAllTiers();
  const input = { query: { level: String(level), subsystem }, version: run };
  const { data, problem, stale } = useResource("GET diagnostics", allowed ? input : null);
  return (
    <Stack>
      <Panel
        title="Diagnostics"
        tone="blue"
        note={`Level ${level}: ${LEVELS.find(([each]) => each === level)?.[1].toLowerCase() ?? ""}. Nothing is changed.`}
      >
        {allowed ? (
          <div className="flex flex-wrap items-end gap-x-6 gap-y-3">
            <Choice
              label="Level"
              options={LEVELS.map(([each]) => [String(each), each] as const)}
              value={level}
              onChange={(chosen) => editAddress({ level: String(chosen) })}
            />
            {level === 4 ? (
              <Choice
                label="Subsystem"
                options={Subsystem.options.map((each) => [each, each] as const)}
                value={subsystem}
                onChange={(chosen) => editAddress({ subsystem: chosen })}
              />
            ) : null}
            <Pill tone="sand" onClick={() => setRun(run + 1)}>
              Run again
            </Pill>
          </div>
        ) : (
          <Notice title="Not in your tiers">
            Diagnostics take the right to see private tiers.
          </Notice>
        )}
      </Panel>
      {data && !stale && !problem ? (
        <Results report={data} />
      ) : allowed ? (
        <NotLoaded problem={problem} title="They could not be run" />
      ) : null}
    </Stack>
  );
}
