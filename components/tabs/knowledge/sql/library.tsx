import type { ReactNode } from "react";
import { draftOf, type QueryDraft } from "@/components/records/format/query-address";
import { Panel } from "@/components/ui/panel";
import type { SqlChart } from "@/lib/sql/model";
import { READY_MADE } from "@/lib/sql/ready-made";
import { cutTo } from "@/lib/text/cut";
import { QueryEntry, QueryGroup } from "./query-entry";
import { SavedList } from "./saved-list";
import { MESH, type Target } from "./targets";
import type { Drafting } from "./use-draft";

interface LibraryProps {
  drafting: Drafting;
  targets: Target[];
  onOpen: (draft: QueryDraft, chart?: SqlChart) => void;
}

/** Drafts, saved queries and ready-made ones. */
export function Library({ drafting, targets, onOpen }: LibraryProps): ReactNode {
  const { draft, others, resume } = drafting;
  const agentTarget = draft.agent ? draft : targets.find(({ agent }) => agent !== null);

  const readyMade = (
    over: string,
    { agent, database }: Pick<Target, "agent" | "database">,
  ): ReactNode =>
    READY_MADE.filter((each) => each.over === over).map(({ name, sql }) => (
      <li key={name} className="flex">
        <QueryEntry
          name={name}
          current={sql === draft.sql}
          onOpen={() => onOpen(draftOf({ sql, agent, database }))}
        />
      </li>
    ));

  return (
    <Panel title="Queries" tone="peach">
      {others.length > 0 ? (
        <QueryGroup title="Your drafts">
          {others.map(({ id, draft: { sql } }) => (
            <li key={id} className="flex">
              <QueryEntry name={cutTo(sql, 200)} detail="Not run" onOpen={() => resume(id)} />
            </li>
          ))}
        </QueryGroup>
      ) : null}
      <SavedList draft={draft} onOpen={onOpen} />
      {agentTarget ? (
        <QueryGroup title={`Over ${agentTarget.agent ?? ""}`}>
          {readyMade("agent", agentTarget)}
        </QueryGroup>
      ) : null}
      <QueryGroup title="Over the whole mesh">{readyMade("mesh", MESH)}</QueryGroup>
    </Panel>
  );
}
