"use client";

import type { ReactNode } from "react";
import { PsqScores } from "@/components/records/drawer/psq-profile";
import { TextScorer } from "@/components/records/drawer/psq-scorer";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { changesKind, usePage } from "@/components/records/live/use-resource";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";

function Latest(): ReactNode {
  const score = usePage("psq-scores", { limit: "1" }, changesKind("psq-scores")).data?.items[0];
  if (!score) return null;
  return (
    <Panel title="Latest profile" tone="lilac">
      <RecordRow record={score} brief />
      <PsqScores profile={score} />
    </Panel>
  );
}

export function ScoresView(): ReactNode {
  return (
    <SplitScreen className="lg:grid-cols-2">
      <RecordList primary list="psq-scores" title="PSQ scores" tone="lilac" explained />
      <Aside>
        <TextScorer />
        <Latest />
      </Aside>
    </SplitScreen>
  );
}
