import { type ReactNode, useState } from "react";
import { OPEN, useOpenHref } from "@/components/records/format/hrefs";
import { RowLink } from "@/components/records/format/record-row";
import { Time } from "@/components/records/format/time";
import { useAgentTone } from "@/components/records/format/tones";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { useResource } from "@/components/records/live/use-resource";
import { useAddress } from "@/components/ui/address";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { Segment } from "@/components/ui/segment";
import type { Transition } from "@/lib/history/model";
import { kindInfoOf } from "@/lib/model/catalogue";
import { stateTone } from "@/lib/model/tags";
import type { AnswerOf } from "@/lib/routes/all";
import { formatNumber } from "@/lib/text/words";

/** The parameter that holds the list's cursor. */
export const OLDER = "older";

function Row({ change }: { change: Transition }): ReactNode {
  const openHref = useOpenHref();
  const { kind, title, agent, at, was, state } = change;
  const tone = useAgentTone(agent);
  return (
    <RowLink href={openHref(change)} tone={tone} title={title} corner={<Time at={at} />}>
      <span className="caption">
        <span className="pr-3 text-ink">{kindInfoOf(kind).noun[0]}</span>
        {was === null ? "new: " : `${was} → `}
        <span data-tone={stateTone(state) ?? "sand"} className="text-tone">
          {state}
        </span>
      </span>
    </RowLink>
  );
}

interface TransitionsProps {
  page: AnswerOf<"GET history/changes">;
  /** The query that `page` answers. Null while it is left over from an earlier query. */
  query: string | null;
}

/** One page of changes. While it is being read, a newer answer to the same query waits. */
function Transitions({ page, query }: TransitionsProps): ReactNode {
  const { params, hrefWith } = useAddress();
  const [hovered, setHovered] = useState(false);
  const [focused, setFocused] = useState(false);
  const [shown, setShown] = useState({ page, query });
  const reading = hovered || focused || params.has(OPEN);
  if (page !== shown.page && (!reading || query !== shown.query)) setShown({ page, query });
  return (
    <div
      data-primary
      className="relative min-h-0 overflow-y-auto max-lg:max-h-96"
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
    >
      <ul data-rows className="flex flex-col gap-1">
        {shown.page.items.map((change) => (
          <li key={change.seq}>
            <Row change={change} />
          </li>
        ))}
      </ul>
      <div className="mt-1 flex gap-1">
        {!params.get(OLDER) ? null : (
          <PillLink tone="sand" href={hrefWith({ [OLDER]: null })}>
            Newest
          </PillLink>
        )}
        {shown.page.nextCursor === null ? null : (
          <PillLink tone="sand" href={hrefWith({ [OLDER]: shown.page.nextCursor })}>
            Older
          </PillLink>
        )}
      </div>
    </div>
  );
}

interface TransitionsPanelProps {
  filters: Record<string, string>;
  note?: ReactNode;
  children?: ReactNode;
}

/** The changes that Compositor saw happen, the newest first. */
export function TransitionsPanel({ filters, note, children }: TransitionsPanelProps): ReactNode {
  const { params } = useAddress();
  const allowed = useSeesAllTiers();
  const cursor = params.get(OLDER) ?? "";
  const query = new URLSearchParams({ ...filters, cursor });
  const { data, problem, stale } = useResource(
    "GET history/changes",
    allowed ? { query } : null,
    () => true,
  );
  return (
    <Panel
      title="Observed changes"
      tone="lilac"
      note={note}
      className="lg:min-h-0"
      controls={data ? <Segment data-total>{formatNumber(data.total)}</Segment> : null}
    >
      {children}
      {!allowed ? (
        <Notice title="No data">
          What Compositor observed is private. Sign in as a researcher to see it.
        </Notice>
      ) : !data || problem ? (
        <NotLoaded problem={problem} />
      ) : data.items.length === 0 ? (
        <Notice title="None observed">
          A change of status, budget, gate, request or pause is listed here when it happens while
          Compositor is running.
        </Notice>
      ) : (
        <Transitions key={cursor} page={data} query={stale ? null : query.toString()} />
      )}
    </Panel>
  );
}
