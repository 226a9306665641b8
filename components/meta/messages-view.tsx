"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { tally } from "@/components/charts/chart";
import { ChartPanel } from "@/components/charts/chart-panel";
import { useAddress } from "@/components/lcars/address";
import { Aside, Screen, Split } from "@/components/lcars/layout";
import { editsFor } from "@/components/list/params";
import { RecordList } from "@/components/list/record-list";
import { useSummary } from "@/components/live/provider";
import { GLOSSARY } from "@/components/record/glossary";
import { listHref } from "@/components/record/hrefs";
import { RecordRow } from "@/components/record/record-row";
import { titleOf } from "@/lib/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { SessionPanel } from "./session-panel";

function SessionRow({ session }: { session: MeshRecord }): ReactNode {
  const { params, hrefWith } = useAddress();
  const name = titleOf(session);
  const current = params.getAll("messages.session").includes(name);
  const href = hrefWith(editsFor("messages", params, current ? "" : { session: name }));
  return <RecordRow record={session} href={href} current={current} />;
}

function Setl(): ReactNode {
  const rows = useSummary("setl").map((band) => ({
    ...band,
    href: listHref("messages", band.query),
  }));
  return (
    <ChartPanel
      title="SETL, whole mesh"
      tone="rose"
      note={GLOSSARY.setl}
      chart={tally({ category: "SETL", unit: "messages", tone: "rose" }, rows)}
      empty="This fills when messages state a SETL."
    />
  );
}

export function MessagesView(): ReactNode {
  const session = useAddress().params.get("messages.session");
  return (
    <Screen>
      <Split className="lg:grid-cols-[minmax(0,3fr)_minmax(0,5fr)_minmax(0,3fr)]">
        <RecordList
          list="transport-sessions"
          title="Sessions"
          tone="peach"
          className="max-lg:[--list-height:30dvh]"
          row={(record) => <SessionRow session={record} />}
        />
        <RecordList primary list="messages" title="Messages" tone="orange" />
        <Aside>
          {session ? <SessionPanel key={session} name={session} /> : null}
          <Setl />
          <BreakdownPanel
            list="messages"
            by="type"
            tone="lilac"
            most={session ? 6 : 10}
            base={session ? { session } : undefined}
          />
        </Aside>
      </Split>
    </Screen>
  );
}
