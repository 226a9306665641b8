import { statSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { changedWithin, type Stamp, stampOf, TICK_MS } from "@/server/platform/file-stamp";
import { readTextFile } from "@/server/platform/json-file";
import type { Fact, Part, RunningSource, Site, SourceContext } from "./batch";
import { replaceBatch, problemBatch, removeBatch } from "./diff";
import { namesIn } from "./files/scan";
import { sensorFact } from "./values/psychometrics";

type Read = (text: string, timezone: string) => number;

function amount(text: string): number {
  const value = fieldsOf({ text }, "utc").number("text");
  if (value === null || value < 0) throw new Error("it does not hold a number of 0 or more");
  return value;
}

function percentage(text: string): number {
  const value = amount(text.replace(/%\s*$/, ""));
  if (value > 100) throw new Error("it holds a percentage over 100");
  return value / 100;
}

function instant(text: string, timezone: string): number {
  if (/^\d{9,10}(\.\d+)?$/.test(text.trim())) return 1000 * Number(text);
  const at = fieldsOf({ text }, timezone).moment("text");
  if (at === null) throw new Error("it does not hold a time");
  return Date.parse(at);
}

const lines: Read = (text) => text.split(/\r\n?|\n/).filter((line) => line.trim()).length;

/** Each agent's own sensor files, which are named by the agent's name plus a suffix. */
const AGENT_SENSORS: [suffix: string, name: string, read: Read][] = [
  ["-tool-calls", "tool_calls", amount],
  ["-consecutive-failures", "consecutive_failures", amount],
  ["-completed-tasks.jsonl", "deliverables_completed", lines],
  ["-session-start", "session_start", instant],
];

interface SensorFile {
  folder: string;
  path: string;
  name: string;
  read: Read;
  agents: string[];
}

export function sensorRoot(runDir: string): string {
  return `sensors:${runDir}`;
}

/**
 * Follows the counters that agents' hooks keep. A poll lists the run directory, and looks only at
 * the sensors that are there. `contextDirs` are searched in order for the context sensor.
 */
export function followSensors(
  { runDir, contextDirs, sites }: { runDir: string; contextDirs: string[]; sites: () => Site[] },
  { factStore, emit, timezone }: SourceContext,
): RunningSource {
  const root = sensorRoot(runDir);
  const users = new Map<string, number | undefined>();
  /** The stamp that each file was last read at. */
  const seen = new Map(factStore.partsOf(root).map(({ path }) => [path, ""]));

  function userOf(folder: string): number | undefined {
    if (!users.has(folder)) users.set(folder, statSync(folder, { throwIfNoEntry: false })?.uid);
    return users.get(folder);
  }

  function present(): SensorFile[] {
    const names = new Set(namesIn(runDir));
    const watched = sites();
    const files: SensorFile[] = [];
    const sharers = new Map<number | undefined, string[]>();
    for (const { owner, folder } of watched) {
      if (owner === null) continue;
      const own = AGENT_SENSORS.filter(([suffix]) => names.has(owner + suffix));
      for (const [suffix, name, read] of own) {
        files.push({ folder: runDir, path: owner + suffix, name, read, agents: [owner] });
      }
      // Each Unix user has one context sensor. When several agents are watched, it is credited only
      // to those with sensors of their own, since the others have no hooks that could write it.
      if (own.length === 0 && watched.length > 1) continue;
      sharers.set(userOf(folder), [...(sharers.get(userOf(folder)) ?? []), owner]);
    }
    for (const [user, agents] of sharers) {
      const path = `.claude-context-pct-${user ?? ""}`;
      const folder = contextDirs.find((each) => stampOf(join(each, path)));
      if (folder) files.push({ folder, path, name: "context_pressure", read: percentage, agents });
    }
    return files;
  }

  function factsOf({ folder, path, name, read, agents }: SensorFile, stamp: Stamp): Fact[] {
    if (stamp.type !== "file") throw new Error("it is not a file");
    const value = read(readTextFile(join(folder, path), stamp.size), timezone);
    const caveats =
      agents.length > 1 ? [`The context sensor is shared by ${agents.join(", ")}.`] : [];
    const at = stamp.modified.toISOString();
    return agents.map((agent) => sensorFact(agent, name, at, { value }, caveats));
  }

  function examine(file: SensorFile): void {
    const part: Part = { root, folder: file.folder, owner: null, path: file.path, table: null };
    let stamp: Stamp | null = null;
    try {
      stamp = stampOf(join(file.folder, file.path));
      const state = `${stamp?.text ?? ""} ${file.agents.join()}`;
      // A shell empties a counter before it writes it.
      const writing = stamp && stamp.size === 0 && changedWithin(stamp, 1000);
      if (!stamp || writing || state === seen.get(file.path)) return;
      seen.set(file.path, changedWithin(stamp, TICK_MS) ? "" : state);
      emit([replaceBatch(factStore, part, factsOf(file, stamp))]);
    } catch (error) {
      if (!stamp) seen.set(file.path, "");
      emit([problemBatch(factStore, part, "part", `Unreadable: ${causeOf(error)}.`)]);
    }
  }

  function poll(): void {
    let files: SensorFile[];
    try {
      files = present();
    } catch {
      // run-dir.ts already reports a run directory that cannot be listed.
      return;
    }
    files.forEach(examine);
    const paths = new Set(files.map(({ path }) => path));
    for (const path of [...seen.keys()].filter((each) => !paths.has(each))) {
      seen.delete(path);
      const gone = factStore.partsOf(root, path).filter((part) => part.path === path);
      emit(gone.map((part) => removeBatch(factStore, part)));
    }
  }

  poll();
  return { firstRead: Promise.resolve(), poll, stop: () => undefined };
}
