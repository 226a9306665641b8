import type { ReactNode } from "react";
import { DirectiveLink } from "@/components/records/controls/directive";
import { useOpenHref } from "@/components/records/format/hrefs";
import { listEdits } from "@/components/records/format/list-params";
import { NoData } from "@/components/records/format/no-data";
import { useRecords } from "@/components/records/list/use-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { pageHref, useAddress } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import { ShowMoreList } from "@/components/ui/show-more-list";
import { threadQuery } from "@/lib/model/kinds/messages";
import { counted } from "@/lib/text/words";
import { inTreeOrder } from "./threads";

const THREADS_AT_FIRST = 200;

/** The chosen session: its purpose, and its threads with their sub-threads. */
export function SessionPanel({ name }: { name: string }): ReactNode {
  const { params, hrefWith } = useAddress();
  const openHref = useOpenHref();
  const { records, problem } = useRecords("transport-sessions", { name });
  const session = records?.[0];
  if (!session) {
    return (
      <Panel title="Threads" tone="peach">
        <NotLoaded problem={problem} answer={records} />
        {records ? <NoData>No session is named {name}.</NoData> : null}
      </Panel>
    );
  }
  return (
    <Panel
      title="Threads"
      tone="peach"
      note={session.purpose}
      controls={
        <>
          <SegmentLink href={pageHref("/history/replay", { session: name })}>Replay</SegmentLink>
          <SegmentLink href={openHref(session)}>Session</SegmentLink>
        </>
      }
    >
      <div>
        <DirectiveLink label="Write in this session" to={session.participants} session={name} />
      </div>
      <div className="relative max-h-64 overflow-y-auto">
        <ShowMoreList most={THREADS_AT_FIRST}>
          {inTreeOrder(session.threads).map(({ id, depth, messages }) => {
            const current = params.getAll("messages.thread").includes(id);
            const query = threadQuery({ session: name, thread: id });
            return (
              <Anchor
                key={id}
                href={hrefWith(listEdits("messages", params, query))}
                data-row
                aria-current={current || undefined}
                data-tone={current ? "ink" : depth > 0 ? "lilac" : "sand"}
                style={{ marginLeft: `${Math.min(depth, 4) * 1.5}rem` }}
                className="stripe flex justify-between gap-3 py-1 pr-2 hover:bg-well aria-[current]:bg-well"
              >
                <span>
                  {depth > 0 ? <span className="sr-only">Sub-thread </span> : null}
                  {id}
                </span>
                <span className="caption flex-none">{counted(messages, "message")}</span>
              </Anchor>
            );
          })}
        </ShowMoreList>
      </div>
    </Panel>
  );
}
