import type { ReactNode } from "react";
import { Screen, Split } from "@/components/lcars/layout";
import { RecordList } from "@/components/list/record-list";
import { guideOf } from "@/components/record/guide";
import { Problems } from "./problems";

export function SourcesView(): ReactNode {
  return (
    <Screen>
      <Split className="lg:grid-cols-2">
        <Problems />
        <RecordList
          primary
          list="sources"
          title="Sources"
          tone="blue"
          note={guideOf("sources").about}
        />
      </Split>
    </Screen>
  );
}
