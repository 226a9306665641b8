import { readdirSync } from "node:fs";
import { join } from "node:path";
import { changedWithin, stampOf, TICK_MS } from "@/server/platform/file-stamp";

const LOOK_MS = 100;
/** A folder with more entries than this costs more to poll than to watch. */
const MOST_ENTRIES = 200;

/** Each entry's stamp, or null if the entry is so new that another write might not change it. */
type Stamps = Map<string, string | null>;

function stampsIn(folder: string): Stamps | null {
  try {
    const names = readdirSync(folder);
    if (names.length > MOST_ENTRIES) return null;
    return new Map(
      names.map((name) => {
        const stamp = stampOf(join(folder, name));
        return [name, stamp && !changedWithin(stamp, TICK_MS) ? stamp.text : null];
      }),
    );
  } catch {
    return null;
  }
}

function changedBetween(before: Stamps, now: Stamps): string[] {
  const names = new Set([...before.keys(), ...now.keys()]);
  return [...names].filter((name) => !before.get(name) || before.get(name) !== now.get(name));
}

export interface BusyFolderListeners {
  /** Null says that anything in the folder may have changed. */
  onChange: (name: string | null) => void;
  /** Called once, when the folder has become quiet, too large or unreadable. */
  onEnd: () => void;
}

/**
 * Polls a folder ten times a second, for as long as it keeps changing. Returns the function that
 * stops polling, or null if the folder is too large or unreadable.
 */
export function pollBusyFolder(
  folder: string,
  { onChange, onEnd }: BusyFolderListeners,
): (() => void) | null {
  const first = stampsIn(folder);
  if (!first) return null;
  let known = first;

  function look(): (string | null)[] {
    const now = stampsIn(folder);
    if (!now) return [null];
    const changed = changedBetween(known, now);
    known = now;
    return changed;
  }

  const timer = setInterval(() => {
    const changed = look();
    if (changed.length === 0 || changed.includes(null)) {
      clearInterval(timer);
      onEnd();
      // Look once more, to catch a change made just before the watcher took over again.
      changed.push(...look());
    }
    changed.forEach(onChange);
  }, LOOK_MS);
  return () => clearInterval(timer);
}
