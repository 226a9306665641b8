"use client";

import { type ReactNode, useState } from "react";
import { guideOf } from "@/components/records/format/guide";
import { NoData } from "@/components/records/format/no-data";
import { AgentName } from "@/components/records/format/tags";
import { RecordList } from "@/components/records/list/record-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useLive } from "@/components/records/live/provider";
import { Profile } from "@/components/records/psychometrics/profile";
import { useProfiles } from "@/components/records/psychometrics/use-profiles";
import { WelfarePanel } from "@/components/records/psychometrics/welfare";
import { useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { Stack } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { ageOf, Construct, CONSTRUCTS, headlineOf } from "@/lib/model/constructs";
import type { Psychometrics } from "@/lib/model/kinds/psychometrics";
import { MINUTE } from "@/lib/time/moment";

function withMostReadings(profiles: Psychometrics[]): Psychometrics | undefined {
  const filled = ({ readings }: Psychometrics): number =>
    Object.values(readings).filter(({ basis }) => basis !== null).length;
  return profiles.toSorted((a, b) => filled(b) - filled(a))[0];
}

export function PsychometricsView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const { data, problem } = useProfiles();
  const profiles = data?.items ?? [];
  const wanted = params.get("agent") ?? params.get("psychometrics.agent");
  const now = useLive((state) => Math.floor(state.now / MINUTE) * MINUTE);
  // The first agent that is shown stays, although another may get more readings meanwhile.
  const [first, setFirst] = useState<string | null>(null);
  const chosen =
    profiles.find(({ id }) => id === wanted) ??
    profiles.find(({ id }) => id === first) ??
    withMostReadings(profiles);
  if (chosen && first === null) setFirst(chosen.id);
  const { about, fills } = guideOf("psychometrics");

  const rows = profiles.map((profile) => [
    <Anchor
      key="name"
      href={hrefWith({ agent: profile.id })}
      aria-current={profile === chosen || undefined}
      className="caps text-label whitespace-nowrap link"
    >
      {profile === chosen ? "▸ " : null}
      <AgentName name={profile.id} />
    </Anchor>,
    ...Construct.options.map((name) => {
      const headline = headlineOf(name, profile.readings[name]);
      const reported = profile.readings[name].basis === "reported" && name !== "personality";
      return (
        headline && (
          <span className="whitespace-nowrap">
            {reported ? `${headline}*` : headline}
            <span className="block text-muted">{ageOf(profile.readings[name], now)}</span>
          </span>
        )
      );
    }),
    <span key="concern" className="whitespace-nowrap text-warn">
      {profile.concern}
    </span>,
  ]);

  return (
    <Stack>
      <Panel
        title="Agents side by side"
        tone="rose"
        note={`${about} A star marks what an agent reported; the rest is computed.`}
      >
        <NotLoaded problem={problem} answer={data} />
        {chosen ? (
          <PlainTable
            heads={["Agent", ...Construct.options.map((name) => CONSTRUCTS[name].title), "Concern"]}
            rows={rows}
          />
        ) : data ? (
          <NoData>{fills}</NoData>
        ) : null}
      </Panel>
      {chosen ? (
        <h2 className="caps text-figure">
          <AgentName name={chosen.id} />
        </h2>
      ) : null}
      {chosen ? <Profile key={chosen.id} profile={chosen} /> : null}
      {params.has("sensors.agent") ? (
        <RecordList list="sensors" title="Sensors" tone="lilac" />
      ) : null}
      <WelfarePanel />
    </Stack>
  );
}
