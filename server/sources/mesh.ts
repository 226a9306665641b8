import { hostname } from "node:os";
import { basename } from "node:path";
import { causeOf } from "@/server/platform/errors";
import type { Part, RunningSource, Site, SourceContext } from "./batch";
import { eventsRoot, followEvents } from "./behaviour/source";
import { followCaii } from "./caii/source";
import { followDatabase } from "./database/source";
import { problemBatch, removeBatch } from "./diff";
import { DATABASES, discover, type FoundSite, NO_AGENT } from "./discover";
import { followFiles } from "./files/source";
import { followJournal, JOURNAL_ROOT } from "./journal/source";
import { nameAmong } from "./named-file";
import { followRunDir } from "./run-dir";
import { followSensors, sensorRoot } from "./sensors";
import { followTrace, traceRoot } from "./trace/source";
import { followTranscripts, transcriptsRoot } from "./transcripts/source";

export interface MeshPlaces {
  paths: string[];
  traces: string[];
  events?: string[];
  transcripts?: string[];
  runDir: string;
  /**
   * The demo's agents are on fictional machines, so this machine's name and sensors do not apply.
   */
  demo?: boolean;
  /** Null in a collector, which has no journal. */
  journalFile: string | null;
  /**
   * Whether another source owns this site in the fact store, so that it must not be removed here.
   */
  isElsewhere: (root: string) => boolean;
}

export interface RunningMesh extends RunningSource {
  /** Reads at once what a command changes outside the agents: the journal and the pause files. */
  pollOwn: () => void;
}

/**
 * Follows every agent at the given paths, including those that appear later. An agent that vanishes
 * keeps its last good data, and is shown with a problem, until the next start.
 */
export function followMesh(
  {
    paths,
    traces,
    events = [],
    transcripts = [],
    runDir,
    demo,
    journalFile,
    isElsewhere,
  }: MeshPlaces,
  context: SourceContext,
): RunningMesh {
  const { factStore, emit } = context;
  const following = new Map<string, { site: Site; sources: RunningSource[] }>();
  let hasStarted = false;

  function forget(root: string): void {
    following.get(root)?.sources.forEach((source) => {
      source.stop();
    });
    following.delete(root);
    emit(factStore.partsOf(root).map((part) => removeBatch(factStore, part)));
  }

  function followFolder(site: Site): RunningSource[] {
    const rest = [
      followCaii(site, context),
      ...DATABASES.map((db) => followDatabase(site, db, context)),
    ];
    // A folder that appears later has to say when it is read, since `firstRead` does not cover it.
    const restRead = hasStarted ? Promise.all(rest.map(({ firstRead }) => firstRead)) : null;
    return [followFiles(site, context, restRead), ...rest];
  }

  function follow({ guessed, ...site }: FoundSite): void {
    const known =
      following.get(site.root)?.site ?? factStore.sites().find((s) => s.root === site.root);
    if (known && guessed) site.owner = known.owner ?? site.owner;
    if (known && known.owner !== site.owner) forget(site.root);
    if (following.has(site.root)) return;
    const sources =
      site.root === site.folder
        ? followFolder(site)
        : [followDatabase(site, basename(site.root), context)];
    following.set(site.root, { site, sources });
  }

  function search(path: string): void {
    const part: Part = { root: `path:${path}`, folder: path, owner: null, path: ".", table: null };
    let complaint: string | null = null;
    try {
      const sites = discover(path);
      sites.forEach(follow);
      if (sites.length === 0) complaint = NO_AGENT;
    } catch (error) {
      complaint = `Unreadable: ${causeOf(error)}.`;
    }
    emit([
      complaint ? problemBatch(factStore, part, "source", complaint) : removeBatch(factStore, part),
    ]);
  }

  paths.forEach(search);
  hasStarted = true;
  const wanted = new Set([
    ...following.keys(),
    `run:${runDir}`,
    sensorRoot(runDir),
    JOURNAL_ROOT,
    ...traces.map(traceRoot),
    ...events.map(eventsRoot),
    ...transcripts.map(transcriptsRoot),
    ...paths.map((p) => `path:${p}`),
  ]);
  for (const { root } of factStore.sites())
    if (!wanted.has(root) && !isElsewhere(root)) forget(root);

  const own = [followRunDir(runDir, demo ? undefined : hostname(), context)];
  if (journalFile !== null) own.push(followJournal(journalFile, context));
  const traced = [
    ...traces.map((file) => followTrace(file, nameAmong(file, traces), context)),
    ...events.map((file) => followEvents(file, nameAmong(file, events), context)),
  ];
  const runtimeDir = demo ? undefined : process.env.XDG_RUNTIME_DIR;
  const contextDirs = runtimeDir ? [runtimeDir, runDir] : [runDir];
  const sites = (): Site[] => [...following.values()].map(({ site }) => site);
  const sensors = followSensors({ runDir, contextDirs, sites }, context);
  const runs = transcripts.map((folder) => followTranscripts(folder, sites, context));
  const all = (): RunningSource[] => [
    ...own,
    ...traced,
    sensors,
    ...runs,
    ...[...following.values()].flatMap((f) => f.sources),
  ];

  return {
    firstRead: Promise.all(all().map((source) => source.firstRead)).then(() => undefined),
    pollOwn() {
      for (const source of own) source.poll();
    },
    poll() {
      paths.forEach(search);
      for (const source of all()) source.poll();
    },
    stop() {
      for (const source of all()) source.stop();
    },
  };
}
