import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { MeshRecord } from "@/lib/model/record";
import { AgentControls } from "./agent-controls";
import { BudgetControls } from "./budget-controls";
import { FollowUpSteps } from "./follow-up";
import { MonitorControls } from "./monitor-controls";
import { RequestPanel } from "./request";
import { CommandWithNote, PlainCommand } from "./simple-commands";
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
      return record.removedBy === null ? (
        <PlainCommand
          label="Remove the rule"
          tone="warn"
          send={({ send }) => send("DELETE rules/{id}", { id })}
        />
      ) : null;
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
          <CommandWithNote
            applies={record.waiting}
            id={id}
            label="Stop waiting"
            send={({ send }, note) => send("POST followups/{id}/closure", { id, body: { note } })}
            noteLabel="Why no answer is needed"
          />
        </>
      );
    case "deliveries":
      return (
        <>
          {record.resendable ? (
            <PlainCommand
              label="Send again"
              send={({ send }) => send("POST deliveries/{id}/retry", { id, body: {} })}
            />
          ) : record.state === "dropped" ? (
            <Notice title="It cannot be sent again">
              If it is still needed, give its command again.
            </Notice>
          ) : null}
          <CommandWithNote
            applies={record.state === "failing"}
            id={id}
            label="Give up"
            send={({ send }, note) =>
              send("POST deliveries/{id}/abandonment", { id, body: { note } })
            }
            noteLabel="Why it need not be delivered"
          />
        </>
      );
    default:
      return null;
  }
}
