import { z } from "zod";
import { hostOf, isPeer } from "@/lib/agents/place";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import { foldersOf, lookUpAgent, namesOf } from "@/server/commands/addressees";
import { type CommandContext, isIndexWhole } from "@/server/commands/context";
import { factsAt, factsOfType } from "@/server/index/facts";
import { PRESENCE } from "@/server/index/group-key";
import { select } from "@/server/index/select";
import type { Delivery } from "@/server/journal/delivery";
import { isPlainName } from "@/server/platform/safe-files";
import { hostsAmong, hostsOf } from "@/server/queries/hosts";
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

/** The names that a pause or a resume applies to besides the agent's id, and its deliveries. */
export interface BreakerPlan {
  aliases: string[];
  deliveries: Delivery[];
}

/** Plans the whole of a pause. If the index is damaged, the agents are found on disk. */
export function planPause(
  context: CommandContext,
  agent: string | null,
  content: string,
): BreakerPlan {
  try {
    const { aliases, deliveries } = planPauseFiles(context, agent, content);
    return { aliases, deliveries: [...deliveries, ...sleepDeliveries(context, agent)] };
  } catch (error) {
    if (!isRefusal(error) || error.status !== 503 || context.settings.bus) throw error;
    const found = agentsOnDisk(context.settings.paths, agent);
    const name = agent && (found[0]?.agent ?? agent);
    const files = planFilesNamed(agent, [name], [context.settings.runDir], content);
    return { ...files, deliveries: [...files.deliveries, ...found.flatMap(sleepInFolder)] };
  }
}

/** Plans to create pause files with this content or, with null, to remove them. */
export function planPauseFiles(
  context: CommandContext,
  agent: string | null,
  content: string | null,
): BreakerPlan {
  const paused = content !== null;
  const names = agent === null ? [null] : namesInFilesOf(context, agent, paused);
  const waiting = paused ? [] : runDirsAwaitingPause(context, names);
  const runDirs = new Set([...runDirsFor(context, agent, paused), ...waiting]);
  return planFilesNamed(agent, names, [...runDirs], content);
}

/**
 * Each file gets a delivery under its own name. So the commands for one file share a lane, and stay
 * in order even if the agent is merged or split between them.
 */
function planFilesNamed(
  agent: string | null,
  names: (string | null)[],
  runDirs: string[],
  content: string | null,
): BreakerPlan {
  const deliveries = runDirs.flatMap((runDir) =>
    names.map((name): Delivery => ({
      type: "pause",
      agent: name,
      runDir,
      filenames: [pauseFileNameOf(name)],
      content,
    })),
  );
  const aliases = names.filter((name) => name !== null).filter((name) => name !== agent);
  return { aliases, deliveries };
}

/** A resume must replace the pause that waits for a host, even if that host has been retired. */
function runDirsAwaitingPause(context: CommandContext, names: (string | null)[]): string[] {
  return context.deliveryQueue.open().flatMap(({ delivery }) => {
    const isPause = delivery.type === "pause" && delivery.content !== null;
    return isPause && names.includes(delivery.agent) && hostOf(delivery.runDir)
      ? delivery.runDir
      : [];
  });
}

/**
 * The names in an agent's pause files. A pause uses those that the agent knows itself by. A resume
 * clears all its names, and each of its pauses however that is written.
 */
function namesInFilesOf(context: CommandContext, agent: string, paused: boolean): string[] {
  const { reader } = context;
  const unindexed = context.isIndexed() ? [] : agentsOnDisk(context.settings.paths, agent);
  const own = [...foldersOf(reader, agent), ...unindexed].map((folder) => folder.agent);
  const lifted = paused ? [] : context.pauses().filter((pause) => pause.agent === agent);
  if (own.length === 0 && lifted.length === 0) assertKnown(context, agent);
  const written = lifted.flatMap(({ writtenName }) => writtenName ?? []);
  const others =
    paused && own.length > 0
      ? hookOnlyNamesOf(context, agent, own)
      : [...namesOf(reader, agent), ...written];
  const names = [...own, ...others];
  if (!names.every(isPlainName))
    throw new Refusal(422, `"${agent}" is not safe as the name of a file.`);
  return [...new Set(names)];
}

/** The agent's names that have a hook and no folder. Each needs a file to stay paused after a split. */
function hookOnlyNamesOf({ reader }: CommandContext, agent: string, own: string[]): string[] {
  const isAmong = (names: string[], name: string): boolean =>
    names.some((each) => each.toLowerCase() === name.toLowerCase());
  const others = namesOf(reader, agent).filter((name) => isPlainName(name) && !isAmong(own, name));
  if (others.length === 0) return [];
  const hooked = factsOfType("hook", factsAt(reader, PRESENCE)).map(({ fact }) => fact.agent);
  return others.filter((name) => isAmong(hooked, name));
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
 * agent's own hosts and on any that has its pause file, or on every host if its own are unknown.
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
  const pauses = select(reader, "pauses", "WHERE agent IS ?", agent);
  const having = hostsAmong(pauses.flatMap(({ origins }) => origins));
  return hostsOf(reader)
    .filter(({ name }) => own.length === 0 || own.map(hostOf).includes(name) || having.has(name))
    .map(({ runDir }) => runDir);
}
