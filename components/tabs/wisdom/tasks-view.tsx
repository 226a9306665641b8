"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { StageStrip } from "@/components/records/drawer/task-steps";
import { RecordRow } from "@/components/records/format/record-row";
import { KindView } from "@/components/records/list/kind-view";
import { IMPASSES } from "@/lib/companions/caii";
import type { Task } from "@/lib/model/kinds/tasks";

function TaskRow({ task }: { task: Task }): ReactNode {
  return (
    <RecordRow record={task}>
      <StageStrip task={task} />
      {task.impasse ? (
        <span className="text-muted">{Object.values(IMPASSES[task.impasse]).join(" ")}</span>
      ) : null}
    </RecordRow>
  );
}

export function TasksView(): ReactNode {
  return (
    <KindView
      kind="tasks"
      title="Tasks"
      tone="peach"
      row={(record) => (record.kind === "tasks" ? <TaskRow task={record} /> : null)}
    >
      <BreakdownPanel
        list="tasks"
        by="outcome"
        tone="lilac"
        note="How each task’s latest step ended."
      />
      <BreakdownPanel list="tasks" by="impasse" tone="rose" />
      <BreakdownPanel list="tasks" by="incomplete" title="With missing sections" tone="sand" />
    </KindView>
  );
}
