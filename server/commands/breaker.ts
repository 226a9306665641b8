import { join } from "node:path";
import type { BreakerBody } from "@/lib/commands";
import { MINUTE } from "@/lib/moment";
import { Refusal } from "@/lib/refusal";
import { isPlainName } from "@/server/delivery/safe-files";
import { select } from "@/server/index/select";
import type { Entry } from "@/server/journal/entry";
import { type EventOf, SYSTEM } from "@/server/journal/event";
import { AGENT_PAUSE, MESH_PAUSE, readPauseFile } from "@/server/sources/run-dir";
import { foldersOf, namesOf } from "./addressees";
import { existing, type Office } from "./office";

/** An agent looks for the name that it knows itself by. Resuming clears every name that it has. */
function pauseFilesOf(office: Office, agent: string | null, paused: boolean): string[] {
  if (agent === null) return [MESH_PAUSE];
  const { reader } = office;
  const isPaused = select(reader, "pauses", "WHERE agent = ?", agent).length > 0;
  if (paused || !isPaused) existing(office, "agents", agent);
  const own = foldersOf(reader, agent).map((folder) => folder.agent);
  const names = paused && own.length > 0 ? own : [...own, ...namesOf(reader, agent)];
  if (!names.every(isPlainName))
    throw new Refusal(422, `"${agent}" is not safe as the name of a file.`);
  return [...new Set(names)].map((name) => AGENT_PAUSE + name);
}

export function setBreaker(
  office: Office,
  actor: string,
  { paused, agent, leaseMinutes, reason }: BreakerBody,
): Entry {
  const until =
    paused && leaseMinutes ? new Date(Date.now() + leaseMinutes * MINUTE).toISOString() : null;
  const standing = select(office.reader, "pauses", "WHERE agent IS ?", agent)[0];
  if (until !== null && standing?.until === null) {
    throw new Refusal(
      409,
      "It is already paused with no end, which a lease would lift. Resume it first.",
    );
  }
  const content = paused ? `${JSON.stringify({ by: actor, reason, until })}\n` : null;
  const filenames = pauseFilesOf(office, agent, paused);
  const deliveries = [
    { type: "pause", agent, runDir: office.settings.runDir, filenames, content } as const,
  ];
  return office.journal.append(actor, {
    action: "breaker.set",
    agent,
    paused,
    until,
    reason,
    deliveries,
  });
}

/** Returns the function that lifts pauses whose lease has run out, also while Compositor was down. */
export function leaseKeeper({ journal }: Office): (now: number) => void {
  const leases = new Map<string | null, EventOf<"breaker.set">>();
  journal.follow(({ event }) => {
    if (event.action !== "breaker.set") return;
    if (event.until === null) leases.delete(event.agent);
    else leases.set(event.agent, event);
  });

  return (now) => {
    for (const lease of [...leases.values()].filter(
      ({ until }) => Date.parse(until ?? "") <= now,
    )) {
      // A file that someone has since made by hand is theirs to remove.
      const deliveries = lease.deliveries.flatMap((delivery) => {
        if (delivery.type !== "pause") return [];
        const filenames = delivery.filenames.filter((name) => {
          const { modified, note } = readPauseFile(join(delivery.runDir, name));
          return modified === null || note.text("until") === lease.until;
        });
        return filenames.length > 0 ? { ...delivery, filenames, content: null } : [];
      });
      if (deliveries.length === 0) leases.delete(lease.agent);
      else
        journal.append(SYSTEM, {
          ...lease,
          paused: false,
          until: null,
          reason: "Its lease ran out",
          deliveries,
        });
    }
  };
}
