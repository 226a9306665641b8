import type { ReactNode } from "react";
import { Text } from "@/components/records/format/text";
import { Notice } from "@/components/ui/notice";
import type { BreakerState } from "@/lib/api/commands";
import type { Agent } from "@/lib/model/kinds/agents";
import { counted } from "@/lib/text/words";

const MOST_NAMED = 5;

/** Notices about what a pause or a resume has not managed to write yet. */
export function BreakerProblems({ state }: { state: BreakerState }): ReactNode {
  const { writing, failing, unrecorded } = state;
  return (
    <>
      {writing + failing.length > 0 ? (
        <Notice title="Not in effect everywhere yet" tone={failing.length > 0 ? "bad" : "warn"}>
          {writing > 0 ? (
            <p>Compositor is waiting for {counted(writing, "write")} to finish.</p>
          ) : null}
          {failing.slice(0, MOST_NAMED).map(({ agent, error }, place) => (
            <p key={place}>
              For {agent ?? "the mesh"} it is being tried again: {error}.
            </p>
          ))}
          <More of={failing.length} />
        </Notice>
      ) : null}
      {unrecorded ? (
        <Notice title="Paused, but not yet recorded" tone="warn">
          The journal cannot take it, since {unrecorded}. It is recorded as soon as that is
          possible, and nothing can be resumed before then.
        </Notice>
      ) : null}
    </>
  );
}

/** Names the agents that a pause covers, and is not known to have stopped. */
export function Unstopped({ agents }: { agents: Agent[] }): ReactNode {
  if (agents.length === 0) return null;
  return (
    <Notice title="Not known to have stopped" tone="warn">
      {agents.slice(0, MOST_NAMED).map(({ id, reason }) => (
        <p key={id}>
          <span className="text-ink">
            <Text text={id} />.
          </span>{" "}
          <Text text={reason} />
        </p>
      ))}
      <More of={agents.length} />
    </Notice>
  );
}

function More({ of }: { of: number }): ReactNode {
  return of > MOST_NAMED ? <p>And {of - MOST_NAMED} more.</p> : null;
}
