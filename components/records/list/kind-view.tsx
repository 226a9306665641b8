"use client";

import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { Withheld } from "@/components/records/format/no-data";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { Bracket } from "@/components/ui/bracket";
import { Figures } from "@/components/ui/figure";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { PillLink } from "@/components/ui/pill";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Kind } from "@/lib/model/record";
import { RecordList, type RecordListProps } from "./record-list";

interface KindViewProps extends Pick<RecordListProps, "title" | "tone" | "row"> {
  kind: Kind;
  figures?: ReactNode;
  /** The panels beside the list. */
  children: ReactNode;
}

/** The usual view: figures, the list of one kind, and charts that filter it. */
export function KindView({ kind, figures, children, ...list }: KindViewProps): ReactNode {
  if (!useSummary("counts")[kind]) return <EmptyView kind={kind} />;
  return (
    <Screen>
      {figures ? <Figures>{figures}</Figures> : null}
      <Split>
        <RecordList primary list={kind} {...list} explained />
        <Aside>{children}</Aside>
      </Split>
    </Screen>
  );
}

function EmptyView({ kind }: { kind: Kind }): ReactNode {
  const { ready } = useSummary("mesh");
  const where = useSeesAllTiers() ? "on record" : "open to you";
  const { about, fills } = guideOf(kind);
  return (
    <Bracket tone="slate">
      <div className="mx-auto flex max-w-lg flex-col items-center gap-3 py-6 text-center">
        <h2 className="caps text-figure text-sand">
          {ready ? `No ${kindInfoOf(kind).noun[1]} ${where}` : "Still indexing"}
        </h2>
        <p>{about}</p>
        <p className="text-muted">{fills}</p>
        <Withheld />
        <PillLink href="/settings/connect" tone="lilac" className="mt-3">
          See what else can be connected
        </PillLink>
      </div>
    </Bracket>
  );
}
