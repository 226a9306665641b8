import type { ReactNode } from "react";
import type { MeshRecord } from "@/lib/model/record";
import { AgentControls } from "./agent-controls";
import { BudgetControls } from "./budget-controls";
import { FollowUpSteps } from "./follow-up";
import { NotedAction } from "./noted-action";
import { RequestPanel } from "./request";
import { SendAgain } from "./send-again";

/** What an operator can do to a record, wherever it is opened. */
export function controlsOf(record: MeshRecord): ReactNode {
  const { id } = record;
  switch (record.kind) {
    case "approvals":
    case "rounds":
      return <RequestPanel target={record} />;
    case "agents":
      return <AgentControls agent={record} />;
    case "budgets":
      return <BudgetControls budget={record} />;
    case "flags":
      return record.resolved ? null : (
        <NotedAction
          name="Resolve"
          route="POST flags/{id}/resolution"
          id={id}
          asks="What settles it"
        />
      );
    case "claims":
      return record.verified ? null : (
        <NotedAction
          name="Verify"
          route="POST claims/{id}/verification"
          id={id}
          asks="How you checked it"
        />
      );
    case "followups":
      return (
        <>
          <FollowUpSteps followUp={record} />
          {record.waiting ? (
            <NotedAction
              name="Stop waiting"
              route="POST followups/{id}/closure"
              id={id}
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
          route="POST deliveries/{id}/abandonment"
          id={id}
          asks="Why it need not be delivered"
        />
      ) : null;
    default:
      return null;
  }
}
