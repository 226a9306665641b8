"use client";

import { type ReactNode, useState } from "react";
import { ChangedNotice, Confirm } from "@/components/records/controls/confirm";
import { BREAKER, breakerTargetOf } from "@/components/records/format/hrefs";
import { useSummary } from "@/components/records/live/provider";
import { editAddress, useAddress } from "@/components/ui/address";
import { Choice } from "@/components/ui/choice";
import { TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import type { BreakerBody, BreakerState } from "@/lib/api/commands";
import { unstoppedAmong } from "@/lib/live/attention";
import { isKnownFirstHand } from "@/lib/model/kinds/agents";
import { covers, type Pause } from "@/lib/model/kinds/pauses";
import { MINUTE } from "@/lib/time/moment";
import { HostList } from "./hosts";
import { BreakerProblems, ChangedElsewhere, LeftAsleep, PauseNotice, Unstopped } from "./notices";
import { closeBreaker, useBreakerCommand } from "./use-breaker-command";

const LEASES = [
  ["When I resume", null],
  ["15 min", 15],
  ["1 hour", 60],
  ["8 hours", 480],
  ["A day", 1440],
] as const;

/** Shows the breaker over any page, while the address asks for it. */
export function BreakerControl(): ReactNode {
  const target = useAddress().params.get(BREAKER);
  if (target === null) return null;
  return (
    <Sheet title="Breaker" tone="warn" place="centre" onClose={closeBreaker}>
      <BreakerForm agent={target.startsWith("agent:") ? target.slice("agent:".length) : null} />
    </Sheet>
  );
}

function isSamePause(a: Pause, b: Pause): boolean {
  return a.agent === b.agent && a.by === b.by && a.reason === b.reason && a.until === b.until;
}

/** One pause of a merged agent has a file for each of its names. */
function withoutRepeats(pauses: Pause[]): Pause[] {
  return pauses.filter((pause) => pauses.find((each) => isSamePause(each, pause)) === pause);
}

/** The terms that repeat a pause, so that it keeps its end and its reason. */
function termsOf({ until, reason }: Pause): Partial<BreakerBody> {
  const left = until === null ? null : Math.max(Date.parse(until) - Date.now(), 1000);
  return { reason, leaseMinutes: left && left / MINUTE };
}

/** Chooses between the whole mesh and each agent that can be paused or is paused. */
function TargetChoice({ agent }: { agent: string | null }): ReactNode {
  const agents = useSummary("agents").filter((each) => isKnownFirstHand(each) || each.id === agent);
  const paused = useSummary("pauses").flatMap((pause) => pause.agent ?? []);
  const names = [...new Set([...agents.map(({ id }) => id), ...paused])];
  return (
    <Choice<string | null>
      label="Who"
      options={[["The whole mesh", null], ...names.map((name) => [name, name] as const)]}
      value={agent}
      onChange={(name) => editAddress({ [BREAKER]: breakerTargetOf(name) }, "replace")}
    />
  );
}

/** The agents of a target that are still asleep, although no pause covers the target. */
function useLeftAsleep(agent: string | null, state: BreakerState | null): string[] {
  const agents = useSummary("agents");
  const pauses = useSummary("pauses");
  if (pauses.some((pause) => covers(pause, agent))) return [];
  if (agent === null) return state?.leftAsleep ?? [];
  return agents.some(({ id, asleep }) => id === agent && asleep) ? [agent] : [];
}

/** Whether the form pauses or resumes a target is fixed when it opens, whatever others do later. */
function BreakerForm({ agent }: { agent: string | null }): ReactNode {
  const pauses = useSummary("pauses");
  const [pausesAtOpening] = useState(pauses);
  const [readPauses, setReadPauses] = useState(pauses);
  const [leaseMinutes, setLease] = useState<number | null>(null);
  const [reasons, setReasons] = useState({ pause: "", resume: "" });
  const unstopped = unstoppedAmong(useSummary("agents")).filter(
    ({ id }) => agent === null || id === agent,
  );
  const { command, state, hasSent, isPauseUndone, setPaused } = useBreakerCommand({
    agent,
    bodyOf: (paused) => ({
      paused,
      agent,
      leaseMinutes,
      reason: reasons[paused ? "pause" : "resume"],
    }),
    haveAllStopped: unstopped.length === 0,
  });
  const asleep = useLeftAsleep(agent, state);

  const resuming = pausesAtOpening.some((pause) => pause.agent === agent);
  const action = resuming ? "resume" : "pause";
  const currentPause = pauses.find((pause) => pause.agent === agent);
  const isPaused = currentPause !== undefined;
  const isChangedElsewhere = isPaused !== resuming && !command.busy && !hasSent;
  // Only a resume waits for the operator to read a change. A pause is never held back.
  const hasUnreadPause =
    resuming && isPaused && !readPauses.some((pause) => isSamePause(pause, currentPause));
  const hosts = state?.hosts ?? [];
  const isPartlyPaused =
    agent === null && isPaused && hosts.some((host) => !host.paused && !host.waiting);

  return (
    <div className="py-3">
      <Confirm
        command={command}
        label={`${resuming ? "Resume" : "Pause"} ${agent ?? "the mesh"}`}
        tone={resuming ? "good" : "warn"}
        disabled={hasUnreadPause}
        onConfirm={() => setPaused(!resuming)}
        onCancel={closeBreaker}
      >
        {withoutRepeats(pauses).map((pause) => (
          <PauseNotice key={pause.id} pause={pause} />
        ))}
        {isChangedElsewhere ? <ChangedElsewhere isPaused={isPaused} /> : null}
        {isPauseUndone && !isPaused ? (
          <Notice role="alert" title="No pause is known to be in force" tone="warn">
            A colleague may have lifted your pause, or its time may be up.
          </Notice>
        ) : null}
        {hasUnreadPause ? (
          <ChangedNotice onRead={() => setReadPauses(pauses)}>
            The pause above is a new one. Nothing has been resumed.
          </ChangedNotice>
        ) : null}
        {state ? <BreakerProblems state={state} /> : null}
        <Unstopped agents={unstopped} />
        <LeftAsleep
          names={asleep}
          onWake={command.whyNotAllowed ? null : () => void setPaused(false)}
        />
        {agent === null && hosts.length > 0 ? <HostList hosts={hosts} pausing={isPaused} /> : null}
        {isPartlyPaused && !command.whyNotAllowed ? (
          <Pill
            tone="warn"
            className="self-start"
            onClick={() => void setPaused(true, termsOf(currentPause))}
          >
            Pause the rest too
          </Pill>
        ) : null}
        <TargetChoice agent={agent} />
        {resuming ? null : (
          <Choice label="It lifts" options={LEASES} value={leaseMinutes} onChange={setLease} />
        )}
        <TextArea
          label="Why, if you like"
          value={reasons[action]}
          onChange={(text) => setReasons({ ...reasons, [action]: text })}
        />
        <p className="text-muted">
          A pause is a file for the sync script, and sleep_mode for meshd and agentd. It reaches
          only agents on {hosts.length > 0 ? "a host that has confirmed it" : "this machine"}. Each
          stops at its next cycle, and work that is under way goes on until then. An agent with the
          hook stops at its next tool call, on any machine.
          {leaseMinutes !== null && !resuming
            ? " It lifts only while Compositor is running, or when it next starts."
            : null}
        </p>
      </Confirm>
    </div>
  );
}
