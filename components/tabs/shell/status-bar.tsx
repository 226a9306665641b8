import type { ReactNode } from "react";
import { breakerEdits, listHref } from "@/components/records/format/hrefs";
import { fullDate } from "@/components/records/format/time-words";
import { useIsMeshPaused, useLive, useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { useDisplay } from "@/components/ui/display/document";
import { Cap, Segment, SegmentButton, SegmentLink } from "@/components/ui/segment";
import { unstoppedAmong } from "@/lib/live/attention";
import { spanInWords } from "@/lib/time/moment";

function ConnectionSegment(): ReactNode {
  const connection = useLive((state) => state.connection);
  const now = useLive((state) => state.now);
  const { stalled } = useSummary("mesh");
  const status = { role: "status", "aria-label": "Connection" };
  if (stalled !== null && connection.state === "live") {
    return (
      <Segment {...status} tone="bad">
        Not updating: {stalled.slice(0, 40)}
      </Segment>
    );
  }
  if (connection.state === "reconnecting") {
    return (
      <Segment {...status} tone="warn">
        Reconnecting: picture {spanInWords(now - connection.heardAt)} old
      </Segment>
    );
  }
  const live = connection.state === "live";
  return (
    <Segment {...status} tone={live ? "good" : "slate"} className="justify-end md:min-w-24">
      {live ? "Live" : "Connecting"}
    </Segment>
  );
}

function IndexingSegment(): ReactNode {
  const progress = useSummary("progress");
  return (
    <SegmentLink tone="warn" href={listHref("sources")}>
      Indexing, newest first
      {progress ? (
        <>
          <progress
            aria-label="Indexing"
            value={progress.done}
            max={progress.total}
            className="h-2 w-16 appearance-none overflow-clip rounded-full bg-black/25 md:w-32 [&::-moz-progress-bar]:bg-black [&::-webkit-progress-bar]:bg-transparent [&::-webkit-progress-value]:bg-black"
          />
          {Math.floor((100 * progress.done) / progress.total)}%
        </>
      ) : null}
    </SegmentLink>
  );
}

interface StatusBarProps {
  critical: number;
  onCopyLink: () => void;
}

/**
 * The upper bar, which shows the connection, pauses and alerts. On a phone, a lost connection takes
 * the whole bar.
 */
export function StatusBar({ critical, onCopyLink }: StatusBarProps): ReactNode {
  const { wall, toggleWall } = useDisplay();
  const { demo, ready, readOnly } = useSummary("mesh");
  const paused = new Set(useSummary("pauses").map(({ agent }) => agent)).size;
  const isMeshPaused = useIsMeshPaused();
  const unstopped = unstoppedAmong(useSummary("agents")).length;
  const address = useAddress();
  const horizon = useSummary("horizon");
  const zone = useLive((state) => state.zone);
  return (
    <div data-trim data-thin-bar data-tone="blue" className="flex min-w-0 flex-1 gap-1">
      <SegmentButton
        data-trim="light"
        tone="peach"
        aria-keyshortcuts={wall ? "w" : "c"}
        onClick={wall ? toggleWall : onCopyLink}
        className="min-w-24 justify-end max-md:not-wall:hidden"
      >
        {wall ? "Leave wall" : "Copy link"}
      </SegmentButton>
      <div className="flex min-w-0 flex-1 flex-row-reverse flex-wrap gap-1 overflow-clip *:h-6">
        <ConnectionSegment />
        {paused > 0 ? (
          <SegmentLink tone="warn" href={address.hrefWith(breakerEdits(null))}>
            {isMeshPaused ? "Mesh" : paused} paused
            {unstopped > 0 ? `, ${unstopped} not stopped` : null}
          </SegmentLink>
        ) : null}
        {demo ? (
          <Segment tone="sand">
            Demo<span className="-ml-2">: fictional</span>
          </Segment>
        ) : null}
        {ready ? null : <IndexingSegment />}
        {critical > 0 ? (
          <SegmentLink tone="ink" href="/">
            <span className="md:hidden">Alert</span>
            <span className="max-md:hidden">Red alert: {critical} critical</span>
          </SegmentLink>
        ) : null}
        {readOnly ? <Segment tone="lilac">Read-only</Segment> : null}
        {horizon.historic ? (
          <Segment tone="slate">Silent since {fullDate(horizon.at, zone)}</Segment>
        ) : null}
        <span className="flex min-w-0 flex-1 items-end gap-1">
          <span className="h-full w-49 bg-tone max-xl:hidden" />
          <span className="h-3 flex-1 bg-tone" />
        </span>
      </div>
      <Cap side="right" />
    </div>
  );
}
