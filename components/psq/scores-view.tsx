"use client";

import type { ReactNode } from "react";
import { Aside, Screen, Split } from "@/components/lcars/layout";
import { Panel } from "@/components/lcars/panel";
import { RecordList } from "@/components/list/record-list";
import { touching } from "@/components/live/touching";
import { useResource } from "@/components/live/use-resource";
import { guideOf } from "@/components/record/guide";
import { RecordRow } from "@/components/record/record-row";
import type { Page } from "@/lib/list/query";
import type { PsqScore } from "@/lib/model/companions";
import { ProfileOfScores } from "./profile";
import { TextScorer } from "./scorer";

function Latest(): ReactNode {
  const score = useResource<Page<PsqScore>>("psq-scores?limit=1", touching("psq-scores")).data
    ?.items[0];
  if (!score) return null;
  return (
    <Panel title="Latest profile" tone="lilac">
      <RecordRow record={score} brief />
      <ProfileOfScores profile={score} />
    </Panel>
  );
}

export function ScoresView(): ReactNode {
  return (
    <Screen>
      <Split className="lg:grid-cols-2">
        <RecordList
          primary
          list="psq-scores"
          title="PSQ scores"
          tone="lilac"
          note={guideOf("psq-scores").about}
        />
        <Aside>
          <TextScorer />
          <Latest />
        </Aside>
      </Split>
    </Screen>
  );
}
