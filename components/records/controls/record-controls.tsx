import type { ReactNode } from "react";
import type { MeshRecord } from "@/lib/model/record";
import { AgentControls } from "./agent-controls";
import { BudgetControls } from "./budget-controls";
import { NotedAction } from "./noted-action";
import { Request } from "./request";
import { SendAgain } from "./send-again";

/** What an operator can do to a record, wherever it is opened. */
export function controlsOf(record: MeshRecord): ReactNode {
  const { id } = record;
  switch (record.kind) {
    case "approvals":
    case "rounds":
      return <Request matter={record} />;
    case "agents":
      return <AgentControls agent={record} />;
    case "budgets":
      return <BudgetControls budget={record} />;
    case "flags":
      return record.resolved ? null : (
        <NotedAction name="Resolve" path={`flags/${id}/resolution`} asks="What settles it" />
      );
    case "claims":
      return record.verified ? null : (
        <NotedAction name="Verify" path={`claims/${id}/verification`} asks="How you checked it" />
      );
    case "deliveries":
      if (record.resendable) return <SendAgain id={id} />;
      return record.state === "failing" ? (
        <NotedAction
          name="Give up"
          path={`deliveries/${id}/abandonment`}
          asks="Why it need not be delivered"
        />
      ) : null;
    default:
      return null;
  }
}
