import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BreakerBody } from "@/lib/commands";
import { MINUTE } from "@/lib/moment";
import { hostOf, isPeer } from "@/lib/place";
import { Refusal } from "@/lib/refusal";
import { isLeased } from "@/server/delivery/on-site";
import { isPlainName } from "@/server/delivery/safe-files";
import { select } from "@/server/index/select";
import type { Entry } from "@/server/journal/entry";
import type { EventOf } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { recordUnless } from "@/server/journal/moot";
import { hostsAmong, hostsOf } from "@/server/queries/hosts";
import { AGENT_PAUSE, MESH_PAUSE } from "@/server/sources/run-dir";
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

/** In a cluster: those of an agent's own hosts, and of every host if its own is not known. */
function runDirsFor({ reader, settings }: Office, agent: string | null, paused: boolean): string[] {
  const own = agent === null ? [] : foldersOf(reader, agent).map(({ folder }) => folder);
  if (paused && own.length > 0 && own.every(isPeer))
    throw new Refusal(422, "It is followed as a peer, and peers have no route that pauses them.");
  if (!settings.bus) return [settings.runDir];
  return hostsOf(reader, agent)
    .filter(
      (host) => own.length === 0 || own.map(hostOf).includes(host.name) || (!paused && host.paused),
    )
    .map(({ runDir }) => runDir);
}

export function setBreaker(
  office: Office,
  actor: string,
  { paused, agent, leaseMinutes, reason }: BreakerBody,
): Promise<Entry> {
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
  const deliveries = runDirsFor(office, agent, paused).map(
    (runDir) => ({ type: "pause", agent, runDir, filenames, content }) as const,
  );
  return office.journal.append(actor, {
    action: "breaker.set",
    agent,
    paused,
    until,
    reason,
    deliveries,
  });
}

/** A host's word that its file has changed comes by the stream, a moment after its answer. */
export async function confirmedByHosts(
  office: Office,
  { agent, paused }: BreakerBody,
): Promise<void> {
  const hosts = runDirsFor(office, agent, paused).map(hostOf);
  function isShown(): boolean {
    const pauses = select(office.reader, "pauses", "WHERE agent IS ?", agent);
    const having = hostsAmong(pauses.flatMap(({ origins }) => origins));
    return hosts.every((host) => having.has(host) === paused);
  }
  for (let waits = 0; waits < 40 && !isShown(); waits++) await sleep(25);
}

/** Returns the function that lifts pauses whose lease has run out, also while Compositor was down. */
export function leaseKeeper(journal: Journal): (now: number) => Promise<void> {
  const leases = new Map<string | null, EventOf<"breaker.set">>();
  journal.follow(({ event }) => {
    if (event.action !== "breaker.set") return;
    if (event.until === null) leases.delete(event.agent);
    else leases.set(event.agent, event);
  });

  async function lift(lease: EventOf<"breaker.set">, until: string): Promise<void> {
    const deliveries = lease.deliveries.flatMap((delivery) => {
      if (delivery.type !== "pause") return [];
      const { runDir } = delivery;
      const filenames = delivery.filenames.filter(
        (name) => hostOf(runDir) !== null || isLeased(join(runDir, name), until),
      );
      return filenames.length > 0 ? { ...delivery, filenames, content: null, lease: until } : [];
    });
    if (deliveries.length === 0 && lease.deliveries.length > 0) {
      leases.delete(lease.agent);
      return;
    }
    const lifted = { paused: false, until: null, reason: "Its lease ran out", deliveries };
    await recordUnless(journal, () => leases.get(lease.agent) !== lease, { ...lease, ...lifted });
  }

  return async (now) => {
    for (const lease of [...leases.values()])
      if (lease.until !== null && Date.parse(lease.until) <= now) await lift(lease, lease.until);
  };
}
