"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { GLOSSARY } from "@/components/records/format/glossary";
import { listHref } from "@/components/records/format/hrefs";
import { listEdits } from "@/components/records/format/list-params";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { titleOf } from "@/lib/model/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { SessionPanel } from "./session-panel";

const TurnBody = dynamic(async () => (await import("./turn-body")).TurnBody, { ssr: false });

function Turn({ message }: { message: MeshRecord }): ReactNode {
  return (
    <>
      <RecordRow record={message} />
      <div className="min-h-24 pt-2 pr-2 pb-6 pl-5">
        <TurnBody id={message.id} />
      </div>
    </>
  );
}

function SessionRow({ session }: { session: MeshRecord }): ReactNode {
  const { params, hrefWith } = useAddress();
  const name = titleOf(session);
  const current = params.getAll("messages.session").includes(name);
  const href = hrefWith(
    listEdits("messages", params, current ? "" : { session: name, sort: "turn" }),
  );
  return <RecordRow record={session} href={href} current={current} />;
}

function Setl(): ReactNode {
  const rows = useSummary("setl").map((band) => ({
    ...band,
    href: listHref("messages", band.query),
  }));
  return (
    <CountsPanel
      title="SETL, whole mesh"
      tone="rose"
      note={GLOSSARY.setl}
      category="SETL"
      unit="messages"
      rows={rows}
      empty="This fills when messages state a SETL."
    />
  );
}

export function MessagesView(): ReactNode {
  const { params } = useAddress();
  const session = params.get("messages.session");
  const inThread = Boolean(params.get("messages.thread"));
  return (
    <SplitScreen className="lg:grid-cols-[minmax(0,3fr)_minmax(0,5fr)_minmax(0,3fr)]">
      <RecordList
        list="transport-sessions"
        title="Sessions"
        tone="peach"
        className="max-lg:[--list-height:30dvh]"
        row={(record) => <SessionRow session={record} />}
      />
      <RecordList
        primary
        list="messages"
        title="Messages"
        tone="orange"
        base={inThread ? { sort: "turn" } : undefined}
        row={inThread ? (record) => <Turn message={record} /> : undefined}
      />
      <Aside>
        {session ? <SessionPanel key={session} name={session} /> : null}
        <Setl />
        <BreakdownPanel list="messages" by="type" tone="lilac" most={session ? 6 : 10} />
      </Aside>
    </SplitScreen>
  );
}
