"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { RateRows } from "@/components/records/charts/rate-rows";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter } from "@/components/records/format/list-params";
import { NoData } from "@/components/records/format/no-data";
import { percent, rateInWords } from "@/components/records/format/rate-words";
import { agentTone, useAgentTone } from "@/components/records/format/tones";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { scrollIntoSight } from "@/components/ui/scroll-into-sight";
import { SegmentLink } from "@/components/ui/segment";
import { UNATTRIBUTED } from "@/lib/live/summary";
import type { Calibration } from "@/lib/statistics/calibration";
import { MIN_CASES } from "@/lib/statistics/rate";
import { counted, formatNumber } from "@/lib/text/words";
import { useChosenAgent } from "./use-chosen-agent";

const Curve = dynamic(async () => (await import("./calibration-curve")).CalibrationCurve, {
  ssr: false,
});

const nameOf = ({ agent }: Calibration): string => agent ?? UNATTRIBUTED;

function Bands({ of }: { of: Calibration }): ReactNode {
  const tone = useAgentTone(of.agent);
  const own = valueFilter("agent", of.agent);
  const rows = of.bands.map(({ from, to, stated, verified }) => ({
    label: `Stated ${from}–${to}`,
    href: listHref("claims", {
      ...own,
      "confidence.from": String(from),
      ...(to < 1 && { "confidence.below": String(to) }),
    }),
    tone,
    rate: verified,
    against: stated,
  }));
  return (
    <Panel
      title={nameOf(of)}
      tone={tone}
      note={
        of.unstated > 0
          ? `Left out: ${counted(of.unstated, "claim")} with no confidence from 0 to 1.`
          : null
      }
      controls={<SegmentLink href={listHref("claims", own)}>Claims</SegmentLink>}
    >
      {of.noCurve === null ? (
        <figure aria-label="Verified share by stated confidence" className="h-56 flex-none lg:h-80">
          <Curve bands={of.bands} tone={tone} />
        </figure>
      ) : (
        <Notice title="Too few cases for a curve">{of.noCurve}</Notice>
      )}
      <RateRows unit="verified" rows={rows} />
      {of.refuted > 0 ? (
        <p>
          <Anchor
            href={listHref("claims", { ...own, refuted: "true", "confidence.from": "0" })}
            className="underline"
          >
            {counted(of.refuted, "claim")} refuted
          </Anchor>
          . Of the {formatNumber(of.held.cases)} checked, {formatNumber(of.held.hits)} held:{" "}
          {rateInWords(of.held)}.
        </p>
      ) : null}
    </Panel>
  );
}

export function CalibrationView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const agents = useSummary("agents");
  const { data, problem } = useResource("GET statistics/calibration", {}, changesKind("claims"));
  const items = data?.items.filter(({ stated }) => stated !== null) ?? [];
  const agent = useChosenAgent(params.get("agent"), items.map(nameOf));
  const chosen = items.find((each) => nameOf(each) === agent);
  const rows = items.map((each) => ({
    label: nameOf(each),
    current: each === chosen,
    remark: `states ${percent(each.stated ?? 0)}`,
    href: hrefWith({ agent: nameOf(each) }),
    tone: agentTone(agents, each.agent),
    rate: each.verified,
    against: each.stated,
  }));

  return (
    <SplitScreen className="lg:grid-cols-2">
      <Aside>
        <Panel
          title="Stated and verified"
          tone="rose"
          note="The tick is an agent's mean confidence. The dot is the share of those claims that are verified. Choose an agent for its bands."
        >
          {!data ? (
            <NotLoaded problem={problem} />
          ) : rows.length === 0 ? (
            <NoData>This fills when claims state a confidence.</NoData>
          ) : (
            <RateRows unit="verified" rows={rows} />
          )}
        </Panel>
        <Panel title="Unverified is not false" tone="lilac">
          <p className="max-w-2xl text-muted">
            Agents record a check only when the claim held, and only an operator can record that one
            failed. So at least the verified share is true, and a claim that is neither verified nor
            refuted is unknown. A gap below the stated confidence shows how much rests on the
            agent&apos;s word, and not that it is overconfident. A sender&apos;s own word that it
            verified a claim does not count.
          </p>
          <p className="max-w-2xl text-muted">
            A rate with {MIN_CASES} cases or more has a Wilson interval. That treats claims as
            independent, which the claims of one message are not, so the real uncertainty is wider.
          </p>
        </Panel>
      </Aside>
      <Aside>
        {/* On a phone, the bands are far below the row that chose them. */}
        {data && agent ? (
          <div key={agent} ref={params.has("agent") ? scrollIntoSight : null}>
            {chosen ? (
              <Bands of={chosen} />
            ) : (
              <NoData>No claim of {agent} states a confidence.</NoData>
            )}
          </div>
        ) : null}
      </Aside>
    </SplitScreen>
  );
}
