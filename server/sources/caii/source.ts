import { basename, join } from "node:path";
import { Stage, type Step } from "@/lib/model/kinds/tasks";
import { timeFields } from "@/lib/time/moment";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf } from "@/server/platform/errors";
import { changedWithin, type Stamp, stampOf, TICK_MS } from "@/server/platform/file-stamp";
import { readTextFile } from "@/server/platform/json-file";
import type {
  ChangeBatch,
  Fact,
  Part,
  RunningSource,
  Site,
  SourceContext,
} from "@/server/sources/batch";
import {
  repeatedKeyNumberer,
  problemBatch,
  replaceBatch,
  removeBatch,
} from "@/server/sources/diff";
import { namesIn } from "@/server/sources/files/scan";
import { skippedFact } from "@/server/sources/notices";
import { type Common, keyOf, recordFact } from "@/server/sources/values/draft";
import { watchFolders } from "@/server/sources/watch";
import { stepNamed } from "./file-name";
import { detectsImpasse, readLearnings, readStep } from "./markdown";

const HOME = ".claude";
const MEMORY = `${HOME}/memory`;
const LEARNINGS = `${HOME}/learnings`;
export const CAII_FOLDERS = [MEMORY, LEARNINGS];

/**
 * Every file is checked this often, in case the watcher missed a change. Slow scans run less often.
 */
const SCAN_MS = 10_000;

interface File {
  path: string;
  stamp: Stamp;
}

/** Follows CAII's memory and learnings. The files of one task are one part. */
export function followCaii(site: Site, { factStore, emit }: SourceContext): RunningSource {
  const whole: Part = { ...site, path: `${HOME}/`, table: null };
  let scanAt = 0;
  let stopped = false;

  function filesUnder(path: string, depth: number): File[] {
    const stamp = stampOf(join(site.folder, path));
    if (stamp?.type !== "folder" || depth === 0) return stamp ? [{ path, stamp }] : [];
    watch.add(join(site.folder, path));
    return namesIn(join(site.folder, path))
      .sort()
      .flatMap((name) => filesUnder(`${path}/${name}`, depth - 1));
  }

  function textOf({ path, stamp }: File): string {
    return readTextFile(join(site.folder, path), stamp.size, basename(path));
  }

  const common = (at: string): Common => ({
    agent: site.owner,
    ...timeFields(at),
    facets: [],
    caveats: [],
  });

  function taskFact(key: string, files: File[]): Fact[] {
    const caveats: string[] = [];
    const steps = files
      .flatMap((file): Step[] => {
        const name = stepNamed(file.path);
        if (!name) return [];
        const { stage, transition } = name;
        const text = textOf(file);
        const step = readStep(text, stage);
        if (step.impasse === null && detectsImpasse(text))
          caveats.push(`${basename(file.path)} reports an impasse of a type that is not known.`);
        return [{ stage, transition, at: file.stamp.modified.toISOString(), ...step }];
      })
      .sort(
        (a, b) =>
          Stage.options.indexOf(a.stage) - Stage.options.indexOf(b.stage) ||
          (a.transition ?? "").localeCompare(b.transition ?? "", "en", { numeric: true }),
      );
    // A git checkout writes all files at once, in name order. So among the files written within a
    // second of the newest, the one with the latest stage counts as the last step.
    const newest = Math.max(...steps.map(({ at }) => Date.parse(at)));
    const last = steps.findLast(({ at }) => newest - Date.parse(at) < 1000);
    if (!last) return [];
    const { at, outcome, impasse } = last;
    return [
      recordFact(key, { kind: "tasks", ...common(at), caveats, key, outcome, impasse, steps }),
    ];
  }

  function factsOf(part: Part, files: [File, ...File[]]): Fact[] {
    const [file] = files;
    if (file.stamp.type !== "file" || !/\.md$/i.test(file.path))
      return [skippedFact(part, "Not a Markdown file")];
    if (file.path.startsWith(MEMORY)) {
      // Its name is TASK-memory.md, which is also a step's if the task's name ends like an agent's.
      if (files.length === 1 && /^\s*# workflow metadata\b/i.test(textOf(file)))
        return [skippedFact(part, "A workflow's metadata, which is not a step")];
      const task = stepNamed(file.path)?.task;
      return task ? taskFact(task, files) : [skippedFact(part, "Not named TASK-AGENT-memory.md")];
    }
    const [stage = "", type] = file.path.slice(LEARNINGS.length + 1, -".md".length).split("/");
    if (type === undefined) return [skippedFact(part, "Not in a function's folder")];
    const at = file.stamp.modified.toISOString();
    return readLearnings(textOf(file), basename(file.path, ".md"))
      .map(({ title, text }) =>
        recordFact(keyOf(file.path, title), {
          kind: "learnings",
          ...common(at),
          title,
          text: text || null,
          stage,
          type,
        }),
      )
      .map(repeatedKeyNumberer());
  }

  function examine(path: string, files: [File, ...File[]]): ChangeBatch[] {
    const part = { ...whole, path };
    const state = files.map(({ stamp }) => stamp.text).join();
    if (state === factStore.find(part)?.stamp) return [];
    const fresh = files.some(({ stamp }) => changedWithin(stamp, TICK_MS));
    try {
      return [
        { ...replaceBatch(factStore, part, factsOf(part, files)), stamp: fresh ? "" : state },
      ];
    } catch (error) {
      return [
        { ...problemBatch(factStore, part, "part", `Unreadable: ${causeOf(error)}.`), stamp: "" },
      ];
    }
  }

  const sync = coalesce(() => {
    if (stopped) return;
    const began = performance.now();
    try {
      // A folder that has vanished keeps its last good data.
      if (!stampOf(site.folder)) return;
      const parts = new Map<string, [File, ...File[]]>();
      for (const file of [...filesUnder(MEMORY, 1), ...filesUnder(LEARNINGS, 3)]) {
        const task = file.path.startsWith(MEMORY) && stepNamed(file.path)?.task;
        const path = task ? `${MEMORY}/${task}-*-memory.md` : file.path;
        parts.set(path, [file, ...(parts.get(path) ?? [])]);
      }
      const gone = factStore.partsOf(site.root, whole.path).filter(({ path }) => !parts.has(path));
      emit([
        ...[...parts].flatMap(([path, files]) => examine(path, files)),
        ...gone.map((part) => removeBatch(factStore, part)),
      ]);
    } catch (error) {
      emit([problemBatch(factStore, whole, "part", `Unreadable: ${causeOf(error)}.`)]);
    }
    scanAt = began + Math.max(SCAN_MS, 100 * (performance.now() - began));
  }, 50);
  const watch = watchFolders(() => void sync());

  return {
    firstRead: sync(),
    poll() {
      if (performance.now() >= scanAt) void sync();
    },
    stop() {
      stopped = true;
      watch.close();
    },
  };
}
