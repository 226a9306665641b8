import { useEffect, useState } from "react";
import { BREAKER } from "@/components/records/format/hrefs";
import { useCaller } from "@/components/records/live/provider";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { editAddress } from "@/components/ui/address";
import type { BreakerBody, BreakerState } from "@/lib/api/commands";
import { useBreakerState } from "./use-breaker-state";

/**
 * What has come of an operator's pause or resume, going by a state that was fetched after it.
 * It is `replaced` once another command, or the end of a lease, has undone it.
 */
function outcomeOf(
  { agent, paused }: Pick<BreakerBody, "agent" | "paused">,
  operator: string | null,
  { writing, failing, unrecorded, pauses }: BreakerState,
): "unfinished" | "done" | "replaced" {
  if (writing > 0 || failing.length > 0 || unrecorded !== null) return "unfinished";
  const pause = pauses.find((each) => each.agent === agent);
  return (paused ? pause?.by === operator : pause === undefined) ? "done" : "replaced";
}

interface BreakerCommandOptions {
  agent: string | null;
  /** Returns what the form, as it is filled in now, would send to pause or to resume. */
  bodyOf: (paused: boolean) => BreakerBody;
  /** Every agent that a pause covers is known to have stopped. */
  haveAllStopped: boolean;
}

interface BreakerCommand {
  command: Command;
  state: BreakerState | null;
  /** The server has accepted at least one command from this form. */
  hasSent: boolean;
  /** The form's pause was lifted or replaced before it had taken full effect. */
  isPauseUndone: boolean;
  /** `terms` are sent in place of those in the form. */
  setPaused: (paused: boolean, terms?: Partial<BreakerBody>) => Promise<void>;
}

/** Takes the breaker out of the history, since Back would reopen a pause's form as a resume's. */
export function closeBreaker(): void {
  editAddress({ [BREAKER]: null }, "replace");
}

/**
 * Sends the breaker's commands, and closes the breaker once a command has taken full effect. That
 * can be long after its answer. If the form is edited meanwhile it stays open, to keep the edit.
 */
export function useBreakerCommand({
  agent,
  bodyOf,
  haveAllStopped,
}: BreakerCommandOptions): BreakerCommand {
  const command = useCommand();
  const { name: operator } = useCaller();
  const [sentCount, setSentCount] = useState(0);
  const { data: state, stale } = useBreakerState(agent, sentCount);
  /** The last command, if it had not taken full effect when it was answered. */
  const [awaited, setAwaited] = useState<BreakerBody | null>(null);
  const [isEdited, setEdited] = useState(false);

  if (awaited && !isEdited && JSON.stringify(awaited) !== JSON.stringify(bodyOf(awaited.paused)))
    setEdited(true);
  const outcome =
    awaited?.agent === agent && state && !stale ? outcomeOf(awaited, operator, state) : null;
  const isFinished = !isEdited && outcome === "done" && haveAllStopped;
  useEffect(() => {
    if (isFinished) closeBreaker();
  }, [isFinished]);

  async function setPaused(paused: boolean, terms?: Partial<BreakerBody>): Promise<void> {
    const body = bodyOf(paused);
    setAwaited(null);
    setEdited(false);
    const sent = await command.send("POST breaker", { body: { ...body, ...terms } });
    if (!sent) return;
    setSentCount(sentCount + 1);
    if (sent.answer.failure || sent.answer.unrecorded) setAwaited(body);
    else closeBreaker();
  }

  return {
    command,
    state,
    hasSent: sentCount > 0,
    isPauseUndone: outcome === "replaced" && awaited?.paused === true,
    setPaused,
  };
}
