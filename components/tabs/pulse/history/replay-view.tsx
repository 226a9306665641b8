"use client";

import { type ReactNode, useMemo } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { NoData } from "@/components/records/format/no-data";
import { RecordRow } from "@/components/records/format/record-row";
import { agentTone } from "@/components/records/format/tones";
import { RecordList } from "@/components/records/list/record-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { changesKind, usePage } from "@/components/records/live/use-resource";
import { Packet } from "@/components/tabs/pulse/packets";
import { TopologyPanel } from "@/components/tabs/pulse/topology";
import { useAddress } from "@/components/ui/address";
import { Split, SplitScreen, Stack } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { usePermalinkParams } from "@/components/ui/permalink";
import { SegmentLink } from "@/components/ui/segment";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import { inOrderOfSending, linksOf } from "@/lib/history/replay";
import { MAX_LIMIT, type Page } from "@/lib/list/query";
import type { Message } from "@/lib/model/kinds/messages";
import { formatNumber } from "@/lib/text/words";
import { Player, STEP_MS } from "./player";

const MOST_LISTED = 30;

function Replay({ session, page }: { session: string; page: Page<Message> }): ReactNode {
  const agents = useSummary("agents");
  const { params } = useAddress();
  const { timezone } = useSummary("mesh");
  usePermalinkParams({ session });
  const { total } = page;
  const items = useMemo(() => inOrderOfSending(page.items, timezone), [page, timezone]);
  const step = Math.min(items.length, Math.max(1, Math.trunc(Number(params.get("step"))) || 1));
  const sent = items.slice(0, step);
  const current = sent.at(-1);
  if (!current) return <NoData>No message is on record in {session}.</NoData>;

  return (
    <Stack className="lg:min-h-0">
      <Player key={session} session={session} messages={items} step={step} />
      <Split className="lg:min-h-0! lg:grid-cols-[minmax(0,6fr)_minmax(0,5fr)]">
        <TopologyPanel
          links={linksOf(sent)}
          layoutLinks={linksOf(items)}
          within={{ session }}
          packets={(nodes) =>
            current.to.map((name) => {
              const from = nodes.get(current.from);
              const to = nodes.get(name);
              const tone = agentTone(agents, current.from);
              return from && to ? (
                <Packet
                  key={`${current.id} ${name}`}
                  from={from}
                  to={to}
                  tone={tone}
                  ms={STEP_MS}
                />
              ) : null;
            })
          }
        />
        <Panel
          title="So far"
          tone="lilac"
          className="lg:min-h-0"
          controls={
            <SegmentLink href={listHref("messages", { session, sort: "turn" })}>
              All {formatNumber(total)}
            </SegmentLink>
          }
          note={
            total > items.length
              ? `The first ${formatNumber(items.length)} of ${formatNumber(total)} are replayed.`
              : null
          }
        >
          <ul
            data-rows
            className="relative flex min-h-0 flex-col gap-1 overflow-y-auto max-lg:max-h-96"
          >
            {sent
              .slice(-MOST_LISTED)
              .toReversed()
              .map((message) => (
                <li key={message.id}>
                  <RecordRow
                    record={message}
                    current={message === current}
                    brief={message !== current}
                  />
                </li>
              ))}
          </ul>
        </Panel>
      </Split>
    </Stack>
  );
}

/** Opens on the conversation with the most messages. */
export function ReplayView(): ReactNode {
  const { params, hrefWith } = useAddress();
  const busiest = usePage(
    "transport-sessions",
    { sort: "-messages", limit: "2" },
    (change, page) => page?.total === 0 && changesKind("transport-sessions")(change),
  );
  const sessions = busiest.data?.items ?? [];
  const session =
    params.get("session") ||
    (sessions.find(({ name }) => name !== COORDINATION_SESSION) ?? sessions[0])?.name;
  const { data, problem, stale } = usePage(
    "messages",
    session ? { session, sort: "at", limit: String(MAX_LIMIT) } : null,
    ({ before, after }) =>
      before === null && after?.kind === "messages" && after.session === session,
  );

  return (
    <SplitScreen className="lg:grid-cols-[minmax(0,11fr)_minmax(0,4fr)]">
      {session && data && !stale ? (
        <Replay session={session} page={data} />
      ) : !session && busiest.data ? (
        <NoData>A session can be replayed once it has a message.</NoData>
      ) : (
        <NotLoaded problem={problem ?? busiest.problem} />
      )}
      <RecordList
        primary
        list="transport-sessions"
        title="Sessions"
        tone="blue"
        row={(record) =>
          record.kind === "transport-sessions" ? (
            <RecordRow
              record={record}
              detail=""
              current={record.name === session}
              href={hrefWith({ session: record.name, step: null })}
            />
          ) : null
        }
      />
    </SplitScreen>
  );
}
