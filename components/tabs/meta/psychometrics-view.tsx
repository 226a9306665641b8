"use client";

import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { listParamsOf } from "@/components/records/format/list-params";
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
import { useChosenAgent } from "./use-chosen-agent";

function readingCount({ readings }: Psychometrics): number {
  return Object.values(readings).filter(({ basis }) => basis !== null).length;
}

function byMostReadings(profiles: Psychometrics[]): string[] {
  return profiles.toSorted((a, b) => readingCount(b) - readingCount(a)).map(({ id }) => id);
}

export function PsychometricsView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const { data, problem } = useProfiles();
  const profiles = data?.items ?? [];
  const sensing = params.get("sensors.agent");
  const wanted = params.get("agent") ?? params.get("psychometrics.agent") ?? sensing;
  const now = useLive((state) => Math.floor(state.now / MINUTE) * MINUTE);
  const agent = useChosenAgent(wanted, byMostReadings(profiles));
  const chosen = profiles.find(({ id }) => id === agent);
  const { about, fills } = guideOf("psychometrics");

  const linkTo = (profile: Psychometrics): ReactNode => (
    <Anchor
      key={profile.id}
      href={hrefWith({ agent: profile.id, "sensors.agent": sensing && profile.id })}
      aria-current={profile === chosen || undefined}
      className="caps truncate text-label link"
    >
      {profile === chosen ? "▸ " : null}
      <AgentName name={profile.id} />
    </Anchor>
  );
  const compared = profiles.filter((profile) => readingCount(profile) > 0);
  const withoutReadings = profiles.filter((profile) => readingCount(profile) === 0);
  const rows = compared.map((profile) => [
    linkTo(profile),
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
        {rows.length > 0 ? (
          <PlainTable
            heads={["Agent", ...Construct.options.map((name) => CONSTRUCTS[name].title), "Concern"]}
            rows={rows}
          />
        ) : data ? (
          <NoData>{fills}</NoData>
        ) : null}
        {withoutReadings.length > 0 ? (
          <p className="flex flex-wrap items-baseline gap-x-3 gap-y-2">
            <span className="text-muted">
              These have no data, since they report no reading and none can be computed:
            </span>
            {withoutReadings.map(linkTo)}
          </p>
        ) : null}
      </Panel>
      {agent ? (
        <h2 className="caps text-figure">
          <AgentName name={agent} />
        </h2>
      ) : null}
      {listParamsOf("sensors", params).size === 0 ? null : (
        <RecordList list="sensors" title="Sensors" tone="lilac" />
      )}
      {chosen ? (
        <Profile key={chosen.id} profile={chosen} />
      ) : agent && data ? (
        <NoData>This agent has no readings.</NoData>
      ) : null}
      <WelfarePanel />
    </Stack>
  );
}
