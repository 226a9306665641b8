"use client";

import { type ReactNode, useEffect, useState } from "react";
import { BREAKER, breakerTargetOf } from "@/components/records/format/hrefs";
import { Text } from "@/components/records/format/text";
import { Time } from "@/components/records/format/time";
import { useCaller, useSummary } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { editAddress, useAddress } from "@/components/ui/address";
import { Choice } from "@/components/ui/choice";
import { TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import type { BreakerBody } from "@/lib/api/commands";
import { unstoppedAmong } from "@/lib/live/attention";
import type { Pause } from "@/lib/model/kinds/pauses";
import { revealInvisible } from "@/lib/text/invisible";
import { BreakerProblems, Unstopped } from "./breaker-notices";
import { outcomeOf } from "./breaker-outcome";
import { Changed, Confirm } from "./confirm";
import { HostList, useBreakerState } from "./hosts";

const LEASES = [
  ["When I resume", null],
  ["15 min", 15],
  ["1 hour", 60],
  ["8 hours", 480],
  ["A day", 1440],
] as const;

function close(): void {
  editAddress({ [BREAKER]: null });
}

export function BreakerControl(): ReactNode {
  const target = useAddress().params.get(BREAKER);
  if (target === null) return null;
  return (
    <Sheet title="Breaker" tone="warn" place="centre" onClose={close}>
      <BreakerForm agent={target.startsWith("agent:") ? target.slice("agent:".length) : null} />
    </Sheet>
  );
}

function isSamePause(a: Pause, b: Pause): boolean {
  return a.agent === b.agent && a.by === b.by && a.reason === b.reason && a.until === b.until;
}

function Paused({ pause: { agent, by, reason, until } }: { pause: Pause }): ReactNode {
  return (
    <Notice title={`${revealInvisible(agent ?? "The mesh")} is paused`} tone="warn">
      {by ? `By ${by}. ` : "By a file that was made by hand. "}
      {until ? (
        <>
          It lifts <Time at={until} form="relative" />.{" "}
        </>
      ) : null}
      <Text text={reason ?? ""} />
    </Notice>
  );
}

/** Whether the form pauses or resumes a target is fixed when it opens, whatever others do later. */
function BreakerForm({ agent }: { agent: string | null }): ReactNode {
  const command = useCommand();
  const { name: operator } = useCaller();
  const pauses = useSummary("pauses");
  const allAgents = useSummary("agents");
  const agents = allAgents.filter((each) => each.watched || each.at !== null || each.id === agent);
  const unstopped = unstoppedAmong(allAgents).filter(({ id }) => (agent ?? id) === id);
  const [leaseMinutes, setLease] = useState<number | null>(null);
  const [pausesAtOpening] = useState(pauses);
  const [readPauses, setReadPauses] = useState(pauses);
  const [reasons, setReasons] = useState({ pause: "", resume: "" });
  const [commands, setCommands] = useState(0);
  /** The last command, if it had not taken full effect when it was answered. */
  const [awaited, setAwaited] = useState<BreakerBody | null>(null);
  const [isEdited, setEdited] = useState(false);

  const resuming = pausesAtOpening.some((pause) => pause.agent === agent);
  const action = resuming ? "resume" : "pause";
  const standing = pauses.find((pause) => pause.agent === agent);
  // Only a resume waits for the operator to read a change. A pause is never held back.
  const unreadPause =
    resuming && standing && !readPauses.some((pause) => isSamePause(pause, standing))
      ? standing
      : null;
  const { data: state, stale } = useBreakerState(agent, commands);
  const hosts = state?.hosts ?? [];
  const lacking = agent === null && standing && hosts.some((host) => !host.paused && !host.waiting);
  const isAsleep = agents.some(({ id, asleep }) => id === agent && asleep);
  const isCovered = pauses.some((pause) => (pause.agent ?? agent) === agent);
  const asleep = isCovered
    ? []
    : agent === null
      ? (state?.leftAsleep ?? [])
      : isAsleep
        ? [agent]
        : [];
  const names = new Set([
    ...agents.map(({ id }) => id),
    ...pauses.flatMap((pause) => pause.agent ?? []),
  ]);
  const targets = [
    ["The whole mesh", null] as const,
    ...[...names].map((name) => [revealInvisible(name), name] as const),
  ];

  function bodyOf(paused: boolean): BreakerBody {
    return { paused, agent, leaseMinutes, reason: reasons[paused ? "pause" : "resume"] };
  }

  // Once the form is edited, it no longer closes by itself, since the edit would be lost.
  if (awaited && !isEdited && JSON.stringify(awaited) !== JSON.stringify(bodyOf(awaited.paused)))
    setEdited(true);
  const outcome =
    awaited?.agent === agent && state && !stale ? outcomeOf(awaited, operator, state) : null;
  const isFinished = !isEdited && outcome === "done" && unstopped.length === 0;
  useEffect(() => {
    if (isFinished) close();
  }, [isFinished]);

  async function set(paused: boolean): Promise<void> {
    const body = bodyOf(paused);
    setAwaited(null);
    setEdited(false);
    const sent = await command.send("POST breaker", { body });
    if (!sent) return;
    setCommands(commands + 1);
    if (sent.answer.failure || sent.answer.unrecorded) setAwaited(body);
    else close();
  }

  return (
    <div className="py-3">
      <Confirm
        command={command}
        label={`${resuming ? "Resume" : "Pause"} ${revealInvisible(agent ?? "the mesh")}`}
        tone={resuming ? "good" : "warn"}
        disabled={unreadPause !== null}
        onConfirm={() => set(!resuming)}
        onCancel={close}
      >
        {pauses.map((pause) => (
          <Paused key={pause.id} pause={pause} />
        ))}
        {!resuming && standing && !command.busy && commands === 0 ? (
          <Notice role="alert" title="It was paused while this form was open" tone="warn">
            This form still pauses. Confirming keeps it paused, with your reason and your end.
          </Notice>
        ) : null}
        {resuming && !standing && !command.busy && commands === 0 ? (
          <Notice role="alert" title="It was resumed while this form was open" tone="warn">
            To pause it, close this form and open it again.
          </Notice>
        ) : null}
        {outcome === "replaced" && awaited?.paused && !standing ? (
          <Notice role="alert" title="No pause is known to be in force" tone="warn">
            A colleague may have lifted your pause, or its time may be up.
          </Notice>
        ) : null}
        {unreadPause ? (
          <Changed onRead={() => setReadPauses(pauses)}>
            The pause above is a new one. Nothing has been resumed.
          </Changed>
        ) : null}
        {state ? <BreakerProblems state={state} /> : null}
        <Unstopped agents={unstopped} />
        {asleep.length > 0 ? (
          <Notice title={`Asleep, so starting no run: ${asleep.join(", ")}`} tone="warn">
            <p>No pause file is left, but sleep_mode is on, which stops meshd and agentd.</p>
            {command.barred ? null : (
              <Pill tone="good" className="mt-2" onClick={() => void set(false)}>
                Wake {asleep.length === 1 ? "it" : "them"}
              </Pill>
            )}
          </Notice>
        ) : null}
        {agent === null && hosts.length > 0 ? (
          <HostList hosts={hosts} pausing={pauses.some(({ agent: who }) => who === null)} />
        ) : null}
        {lacking && !command.barred ? (
          <Pill tone="warn" className="self-start" onClick={() => void set(true)}>
            Pause the rest too
          </Pill>
        ) : null}
        <Choice
          label="Who"
          options={targets}
          value={agent}
          onChange={(name) => editAddress({ [BREAKER]: breakerTargetOf(name) }, "replace")}
        />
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
          stops at its next cycle, and work that is under way goes on until then.
          {leaseMinutes !== null && !resuming
            ? " It lifts only while Compositor is running, or when it next starts."
            : null}
        </p>
      </Confirm>
    </div>
  );
}
