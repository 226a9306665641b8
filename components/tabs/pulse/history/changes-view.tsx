"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { NoData, Withheld } from "@/components/records/format/no-data";
import { Time } from "@/components/records/format/time";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { Attention } from "@/components/tabs/pulse/attention";
import { editAddress, pageHref, useAddress } from "@/components/ui/address";
import { Figure } from "@/components/ui/figure";
import { Aside, SplitScreen, Stack } from "@/components/ui/layout";
import { Loading } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { usePermalinkParams } from "@/components/ui/permalink";
import { Pill, PillLink } from "@/components/ui/pill";
import { SegmentLink } from "@/components/ui/segment";
import type { Digest } from "@/lib/history/model";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { counted, formatNumber } from "@/lib/text/words";
import { inZone } from "@/lib/time/days";
import { DAY, isoTime, MINUTE, momentAfter, spanInWords } from "@/lib/time/moment";
import { DatedActivity } from "./dated-activity";
import { markSeen, useLastVisit } from "./last-visit";
import { momentParam } from "./moment-param";
import { OLDER, TransitionsPanel } from "./transitions-panel";
import { UnreadMoment } from "./unread-moment";

const SPANS = { Day: DAY, Week: 7 * DAY };
/** Compositor finds these itself. Of any other kind, no record may mean that agents keep none. */
const DERIVED_KINDS: Kind[] = ["approvals", "incidents", "problems"];
const WARNING_KINDS: Kind[] = ["approvals", "runs", "incidents", "problems"];

function coverageOf({ watchedMs, spanMs }: NonNullable<Digest["observed"]>): string {
  if (spanMs - watchedMs < MINUTE) return "Compositor was watching all that time.";
  return `Of ${spanInWords(spanMs)}, Compositor was watching for ${spanInWords(watchedMs)}. What changed outside that is not listed here.`;
}

function DatedCounts({ dated }: Digest): ReactNode {
  const counts = useSummary("counts");
  const some = dated.filter(({ count }) => count > 0);
  const isRecorded = (kind: Kind): boolean => DERIVED_KINDS.includes(kind) || Boolean(counts[kind]);
  const labelsOfZeros = (hasRecords: boolean): string =>
    dated
      .filter(({ kind, count }) => count === 0 && isRecorded(kind) === hasRecords)
      .map(({ label }) => label.toLowerCase())
      .join(", ");
  const none = labelsOfZeros(true);
  const unknown = labelsOfZeros(false);
  if (some.length === 0) {
    return <NoData title="Nothing new">No record is dated after that.</NoData>;
  }
  return (
    <>
      <div className="grid grid-cols-2 gap-x-1 gap-y-3 pt-2">
        {some.map(({ label, kind, query, count }) => (
          <Figure
            key={label}
            label={label}
            value={formatNumber(count)}
            detail={`of ${counted(counts[kind] ?? count, ...kindInfoOf(kind).noun)}`}
            href={listHref(kind, query)}
            tone={WARNING_KINDS.includes(kind) ? "warn" : "blue"}
          />
        ))}
      </div>
      {none ? <p className="pt-2 text-muted">None in that time: {none}.</p> : null}
      {unknown ? (
        <p className="text-muted">No data, since none is on record at any time: {unknown}.</p>
      ) : null}
      <Withheld />
    </>
  );
}

export function ChangesView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const horizon = useSummary("horizon");
  const { timezone } = useSummary("mesh");
  const lastVisit = useLastVisit();
  const before = (span: number): string => momentAfter(-span, Date.parse(horizon.at));
  const asked = momentParam(params, "since", timezone);
  const since = asked ?? (lastVisit ? isoTime(lastVisit) : before(DAY));
  const known = asked !== null || lastVisit !== undefined;
  const { data, problem } = useResource(
    "GET history/since",
    known ? { query: { at: since } } : null,
    () => true,
  );
  const kind = params.get("kind");
  usePermalinkParams({ since });
  if (!known) return <Loading />;

  const first = `This browser has no earlier visit, so this is ${horizon.historic ? "the mesh's last active day" : "the last day"}.`;
  return (
    <SplitScreen className="lg:grid-cols-[minmax(0,5fr)_minmax(0,4fr)_minmax(0,4fr)]">
      <Aside>
        {asked ? null : <UnreadMoment written={params.get("since")} />}
        <Panel
          title="What changed"
          tone="sand"
          note={
            <>
              {asked ? "Since " : lastVisit ? "You last looked on " : `${first} Since `}
              <span className="text-ink">
                <Time at={since} form="full" />
              </span>
              . These figures go by the records&apos; own timestamps. A record with only a date
              counts if that day was not yet over.
            </>
          }
          controls={Object.entries(SPANS).map(([label, span]) => (
            <SegmentLink
              key={label}
              current={since === before(span)}
              href={hrefWith({ since: before(span), [OLDER]: null })}
            >
              {label}
            </SegmentLink>
          ))}
        >
          <div className="flex flex-wrap gap-1">
            <Pill
              tone="orange"
              onClick={() => {
                markSeen();
                editAddress({ since: null, kind: null, [OLDER]: null });
              }}
            >
              Mark all as seen
            </Pill>
            <PillLink tone="lilac" href={pageHref("/history", { at: since })}>
              The mesh as it was then
            </PillLink>
          </div>
          {data && !problem ? <DatedCounts {...data} /> : <NotLoaded problem={problem} />}
        </Panel>
      </Aside>
      <Stack>
        <Attention className="max-lg:max-h-96 lg:max-h-3/5 lg:flex-none" />
        <TransitionsPanel
          filters={{ "at.from": since, kind: kind ?? "" }}
          note={data?.observed ? coverageOf(data.observed) : null}
        >
          <div className="flex flex-none flex-wrap gap-1 empty:hidden">
            {data?.observed?.changes.map((each) => (
              <SegmentLink
                key={each.kind}
                current={each.kind === kind}
                href={hrefWith({ kind: each.kind === kind ? null : each.kind, [OLDER]: null })}
                className="h-8"
              >
                {kindInfoOf(each.kind).noun[1]} {formatNumber(each.count)}
              </SegmentLink>
            ))}
          </div>
        </TransitionsPanel>
      </Stack>
      <Stack>
        <DatedActivity title="Activity" within={{ since: inZone(since, timezone) }} />
      </Stack>
    </SplitScreen>
  );
}
