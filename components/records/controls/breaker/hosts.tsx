"use client";

import type { ReactNode } from "react";
import { Time } from "@/components/records/format/time";
import type { Tone } from "@/components/ui/tone";
import type { Host } from "@/lib/api/commands";
import { counted } from "@/lib/text/words";

/** Hosts that need attention are sorted first, so those past this limit are only counted. */
const MOST_SHOWN = 12;

function stateOf({ paused, reachable }: Host, pausing: boolean): [word: string, tone: Tone] {
  if (pausing) return paused ? ["confirmed", "good"] : ["not confirmed", "bad"];
  if (paused) return ["still paused", "warn"];
  return reachable ? ["connected", "good"] : ["unreachable", "bad"];
}

/** With `pausing`, a pause is in force, and the list shows which hosts have confirmed it. */
export function HostList({ hosts, pausing }: { hosts: Host[]; pausing: boolean }): ReactNode {
  const isHealthy = (host: Host): number => Number(stateOf(host, pausing)[1] === "good");
  const shown = hosts.toSorted((a, b) => isHealthy(a) - isHealthy(b)).slice(0, MOST_SHOWN);
  const good = hosts.filter((host) => (pausing ? host.paused : host.reachable)).length;
  return (
    <div className="flex flex-col gap-2">
      <p aria-live="polite">
        {good} of {counted(hosts.length, "host")} {pausing ? "confirmed the pause" : "connected"}.
      </p>
      <ul aria-label="Hosts" className="flex flex-col gap-1">
        {shown.map((host) => {
          const [word, tone] = stateOf(host, pausing);
          return (
            <li key={host.name} data-tone={tone} className="stripe flex items-center gap-3">
              <p className="min-w-0 flex-1 py-1">
                <span className="font-medium">{host.name}</span>
                <span className="caption block">
                  {counted(host.agents, "agent")}
                  {!host.reachable && host.since ? (
                    <>
                      , last heard <Time at={host.since} form="relative" />
                    </>
                  ) : null}
                  {host.waiting > 0 ? `, ${counted(host.waiting, "command")} waiting` : null}
                </span>
              </p>
              <span className="caps flex-none text-label text-tone">{word}</span>
            </li>
          );
        })}
      </ul>
      {hosts.length > shown.length ? (
        <p className="text-muted">And {hosts.length - shown.length} more, listed under Sources.</p>
      ) : null}
    </div>
  );
}
