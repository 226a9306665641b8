import type { ReactNode } from "react";
import { Restart } from "@/components/records/controls/restart";
import { RefutedClaimsNotice } from "@/components/records/controls/undermined";
import { Profile } from "@/components/records/psychometrics/profile";
import { Panel } from "@/components/ui/panel";
import type { MeshRecord } from "@/lib/model/record";
import { EpisodeEvents } from "./episode-events";
import { ProposalTimeline } from "./proposal-timeline";
import { PsqScores } from "./psq-profile";
import { TaskSteps } from "./task-steps";

/** The extra panel that some kinds of record have in the drawer. */
export function kindDetailsOf(record: MeshRecord): ReactNode {
  switch (record.kind) {
    case "agents":
      return <Restart agent={record.id} />;
    case "approvals":
      return record.type === "halt" ? <Restart agent={record.agent} /> : null;
    case "decisions":
      return <RefutedClaimsNotice decisionId={record.id} />;
    case "proposals":
      return <ProposalTimeline proposal={record} />;
    case "psychometrics":
      return <Profile key={record.id} profile={record} />;
    case "episodes":
      return <EpisodeEvents episode={record} />;
    case "tasks":
      return <TaskSteps task={record} />;
    case "psq-scores":
      return (
        <Panel title="Profile" tone="lilac">
          <PsqScores profile={record} />
        </Panel>
      );
    default:
      return null;
  }
}
