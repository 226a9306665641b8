import { z } from "zod";
import { hostOf, isPeer } from "@/lib/agents/place";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import { foldersOf, lookUpAgent, namesOf } from "@/server/commands/addressees";
import { type CommandContext, isIndexWhole } from "@/server/commands/context";
import type { Delivery } from "@/server/journal/delivery";
import { isPlainName } from "@/server/platform/safe-files";
import { hostsOf } from "@/server/queries/hosts";
import { recordOr404 } from "@/server/queries/record";
import { pauseFileNameOf } from "@/server/sources/run-dir";
import { agentsOnDisk, sleepDeliveries, sleepInFolder } from "./sleep";

/** The content of a pause file. It is enough to record the pause in the journal after a crash. */
export const PauseNote = z.object({
  by: z.string(),
  agent: z.string().nullable(),
  reason: z.string().nullable(),
  until: z.string().nullable(),
  commandId: z.string(),
  givenAt: z.string(),
});
export type PauseNote = z.infer<typeof PauseNote>;

/** Returns every delivery of a pause. If the index is damaged, the agents are found on disk. */
export function pauseDeliveries(
  context: CommandContext,
  agent: string | null,
  content: string,
): Delivery[] {
  try {
    return [...pauseFileDeliveries(context, agent, content), ...sleepDeliveries(context, agent)];
  } catch (error) {
    if (!isRefusal(error) || error.status !== 503 || context.settings.bus) throw error;
    const { runDir } = context.settings;
    const found = agentsOnDisk(context.settings.paths, agent);
    const filenames = [pauseFileNameOf(agent && (found[0]?.agent ?? agent))];
    return [{ type: "pause", agent, runDir, filenames, content }, ...found.flatMap(sleepInFolder)];
  }
}

/** The deliveries that create pause files with this content or, with null, remove them. */
export function pauseFileDeliveries(
  context: CommandContext,
  agent: string | null,
  content: string | null,
): Delivery[] {
  const paused = content !== null;
  const filenames = agent === null ? [pauseFileNameOf(null)] : pauseFilesOf(context, agent, paused);
  const waiting = paused ? [] : runDirsAwaitingPause(context, agent);
  return [...new Set([...runDirsFor(context, agent, paused), ...waiting])].map((runDir) => ({
    type: "pause",
    agent,
    runDir,
    filenames,
    content,
  }));
}

/** A resume must replace the pause that waits for a host, even if that host has been retired. */
function runDirsAwaitingPause({ deliveryQueue }: CommandContext, agent: string | null): string[] {
  return deliveryQueue.open().flatMap(({ delivery }) => {
    const isPause = delivery.type === "pause" && delivery.content !== null;
    return isPause && delivery.agent === agent && hostOf(delivery.runDir) ? delivery.runDir : [];
  });
}

/**
 * Names an agent's pause files. A pause uses the name that the agent knows itself by, and a resume
 * clears the files of all its names.
 */
function pauseFilesOf(context: CommandContext, agent: string, paused: boolean): string[] {
  const { reader } = context;
  const unindexed = context.isIndexed() ? [] : agentsOnDisk(context.settings.paths, agent);
  const own = [...foldersOf(reader, agent), ...unindexed].map((folder) => folder.agent);
  const hasPause = context.pauses().some((pause) => pause.agent === agent);
  if (own.length === 0 && (paused || !hasPause)) assertKnown(context, agent);
  const names = paused && own.length > 0 ? own : [...own, ...namesOf(reader, agent)];
  if (!names.every(isPlainName))
    throw new Refusal(422, `"${agent}" is not safe as the name of a file.`);
  return [...new Set(names)].map(pauseFileNameOf);
}

function assertKnown(context: CommandContext, agent: string): void {
  const { reader, settings } = context;
  if (settings.bus && !isIndexWhole(context) && !lookUpAgent(reader, agent))
    throw new Refusal(
      503,
      `This replica is loading or stalled, and has read no agent named "${agent}". Try again, or pause the whole mesh.`,
    );
  recordOr404(reader, "agents", agent);
}

/**
 * Returns the run directories that a pause or resume goes to. In a cluster, these are on the
 * agent's own hosts, or on every host if those are unknown. A resume also goes to any paused host.
 */
export function runDirsFor(
  { reader, settings }: CommandContext,
  agent: string | null,
  paused: boolean,
): string[] {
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
