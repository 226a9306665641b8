import type { ReactNode } from "react";
import type { MeshRecord } from "@/lib/model/record";
import { AgentControls } from "./agent-controls";
import { BudgetControls } from "./budget-controls";
import { FollowUpSteps } from "./follow-up";
import { MonitorControls } from "./monitor-controls";
import { NotedAction } from "./noted-action";
import { RemoveRule } from "./remove-rule";
import { RequestPanel } from "./request";
import { SendAgain } from "./send-again";
import { TriageControls, UndoTriage } from "./triage-controls";

/** What an operator can do to a record, wherever it is opened. */
export function controlsOf(record: MeshRecord): ReactNode {
  const { id } = record;
  switch (record.kind) {
    case "approvals":
    case "rounds":
      return <RequestPanel target={record} />;
    case "agents":
      return <AgentControls agent={record} />;
    case "rules":
      return record.removedBy === null ? <RemoveRule id={id} /> : null;
    case "pins":
      return record.removed ? null : <MonitorControls key={id} pin={record} />;
    case "budgets":
      return <BudgetControls budget={record} />;
    case "flags":
    case "claims":
      return <TriageControls record={record} />;
    case "audit":
      return record.action === "debt.triaged" && record.seq !== null ? (
        <UndoTriage entry={record.seq} />
      ) : null;
    case "followups":
      return (
        <>
          <FollowUpSteps followUp={record} />
          {record.waiting ? (
            <NotedAction
              name="Stop waiting"
              send={({ send }, note) => send("POST followups/{id}/closure", { id, body: { note } })}
              asks="Why no answer is needed"
            />
          ) : null}
        </>
      );
    case "deliveries":
      if (record.resendable) return <SendAgain id={id} />;
      return record.state === "failing" ? (
        <NotedAction
          name="Give up"
          send={({ send }, note) =>
            send("POST deliveries/{id}/abandonment", { id, body: { note } })
          }
          asks="Why it need not be delivered"
        />
      ) : null;
    default:
      return null;
  }
}
