import type { ReactNode } from "react";
import { Time } from "@/components/records/format/time";
import { Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import type { BreakerState } from "@/lib/api/commands";
import type { Agent } from "@/lib/model/kinds/agents";
import type { Pause } from "@/lib/model/kinds/pauses";
import { counted } from "@/lib/text/words";

const MOST_NAMED = 5;

export function PauseNotice({ pause: { agent, by, reason, until } }: { pause: Pause }): ReactNode {
  return (
    <Notice title={`${agent ?? "The mesh"} is paused`} tone="warn">
      {by ? `By ${by}. ` : "By a file that was made by hand. "}
      {until ? (
        <>
          It lifts <Time at={until} form="relative" />.{" "}
        </>
      ) : null}
      {reason}
    </Notice>
  );
}

/** Says that someone else paused or resumed the form's target after the form was opened. */
export function ChangedElsewhere({ isPaused }: { isPaused: boolean }): ReactNode {
  return isPaused ? (
    <Notice role="alert" title="It was paused while this form was open" tone="warn">
      This form still pauses. Confirming keeps it paused, with your reason and your end.
    </Notice>
  ) : (
    <Notice role="alert" title="It was resumed while this form was open" tone="warn">
      To pause it, close this form and open it again.
    </Notice>
  );
}

/** Notices about what a pause or a resume has not managed to write yet. */
export function BreakerProblems({ state }: { state: BreakerState }): ReactNode {
  const { paused, hosts, writing, failing, unrecorded } = state;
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
          <UnnamedCount total={failing.length} />
        </Notice>
      ) : null}
      {unrecorded ? (
        <Notice
          title={
            paused ? "Paused, but not yet recorded" : "A pause is neither confirmed nor recorded"
          }
          tone="warn"
        >
          The journal cannot take it, since {unrecorded}. It is recorded as soon as that is
          possible, and nothing can be resumed before then.
          {hosts.length > 0
            ? " Until then only this replica knows of it, so do not stop this replica."
            : null}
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
          <span className="text-ink">{id}.</span> {reason}
        </p>
      ))}
      <UnnamedCount total={agents.length} />
    </Notice>
  );
}

interface LeftAsleepProps {
  names: string[];
  /** Null if the caller may not wake them. */
  onWake: (() => void) | null;
}

export function LeftAsleep({ names, onWake }: LeftAsleepProps): ReactNode {
  if (names.length === 0) return null;
  return (
    <Notice title={`Asleep, so starting no run: ${names.join(", ")}`} tone="warn">
      <p>No pause file is left, but sleep_mode is on, which stops meshd and agentd.</p>
      {onWake ? (
        <Pill tone="good" className="mt-2" onClick={onWake}>
          Wake {names.length === 1 ? "it" : "them"}
        </Pill>
      ) : null}
    </Notice>
  );
}

function UnnamedCount({ total }: { total: number }): ReactNode {
  return total > MOST_NAMED ? <p>And {total - MOST_NAMED} more.</p> : null;
}
