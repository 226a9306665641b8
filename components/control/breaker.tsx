"use client";

import { type ReactNode, useState } from "react";
import { editAddress, useAddress } from "@/components/lcars/address";
import { Choice, TextArea } from "@/components/lcars/field";
import { Notice } from "@/components/lcars/notice";
import { Pill } from "@/components/lcars/pill";
import { Sheet } from "@/components/lcars/sheet";
import { useSummary } from "@/components/live/provider";
import { useCommand } from "@/components/live/use-command";
import { Time } from "@/components/record/time";
import type { Pause } from "@/lib/model/approval";
import { Confirm } from "./confirm";
import { HostList, useHosts } from "./hosts";

/** The parameter that opens the breaker: `mesh`, or `agent:ID`. */
export const BREAKER = "breaker";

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

export function Breaker(): ReactNode {
  const target = useAddress().params.get(BREAKER);
  if (target === null) return null;
  return (
    <Sheet title="Breaker" tone="warn" place="centre" onClose={close}>
      <BreakerForm agent={target.startsWith("agent:") ? target.slice("agent:".length) : null} />
    </Sheet>
  );
}

function Paused({ pause: { agent, by, reason, until } }: { pause: Pause }): ReactNode {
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

function BreakerForm({ agent }: { agent: string | null }): ReactNode {
  const command = useCommand();
  const pauses = useSummary("pauses");
  const agents = useSummary("agents").filter(
    (each) => each.watched || each.at !== null || each.id === agent,
  );
  const [leaseMinutes, setLease] = useState<number | null>(null);
  const [reason, setReason] = useState("");
  const [failure, setFailure] = useState<string | null>(null);

  const resuming = pauses.some((pause) => pause.agent === agent);
  const hosts = useHosts(agent).data?.hosts ?? [];
  const lacking = agent === null && resuming && hosts.some((host) => !host.paused && !host.waiting);
  const names = new Set([
    ...agents.map(({ id }) => id),
    ...pauses.flatMap((pause) => pause.agent ?? []),
  ]);
  const targets = [
    ["The whole mesh", null] as const,
    ...[...names].map((name) => [name, name] as const),
  ];

  async function set(paused: boolean): Promise<void> {
    const sent = await command.send<{ failure: string | null }>("breaker", {
      paused,
      agent,
      leaseMinutes,
      reason,
    });
    setFailure(sent?.answer.failure ?? null);
    if (sent && !sent.answer.failure) close();
  }

  return (
    <div className="py-3">
      <Confirm
        command={command}
        label={`${resuming ? "Resume" : "Pause"} ${agent ?? "the mesh"}`}
        tone={resuming ? "good" : "warn"}
        onConfirm={() => set(!resuming)}
        onCancel={close}
      >
        {pauses.map((pause) => (
          <Paused key={pause.id} pause={pause} />
        ))}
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
          onChange={(name) =>
            editAddress({ [BREAKER]: name === null ? "mesh" : `agent:${name}` }, "replace")
          }
        />
        {resuming ? null : (
          <Choice label="It lifts" options={LEASES} value={leaseMinutes} onChange={setLease} />
        )}
        <TextArea
          label="Why, if you like"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <p className="text-muted">
          This takes effect at an agent&apos;s next cycle, and only for agents on{" "}
          {hosts.length > 0 ? "a host that has confirmed it" : "this host"}. Work that is under way
          goes on until then.
          {leaseMinutes !== null && !resuming
            ? " It lifts only while Compositor is running, or when it next starts."
            : null}
        </p>
        {failure ? (
          <Notice title="Recorded, but not in effect" tone="bad">
            It is being tried again: {failure}.
          </Notice>
        ) : null}
      </Confirm>
    </div>
  );
}
