import { watch } from "node:fs";
import { codeOf } from "@/server/platform/errors";
import { stampOf } from "@/server/platform/file-stamp";
import { pollBusyFolder } from "./busy-folder";

/** Each commit causes several watcher events for these files, and each slows the agent a little. */
const DATABASE_LOG = /-(wal|shm|journal)$/;
const BUSY = { events: 100, withinMs: 100 };

export interface FolderWatch {
  /** Starts to watch a folder, or starts again if it was replaced. */
  add: (folder: string) => void;
  remove: (folder: string) => void;
  /** The system has no watchers left, so some changes are found only by polling. */
  exhausted: () => boolean;
  close: () => void;
}

/**
 * Watches folders but not single files, since a mesh can hold more files than the system has
 * watchers. Events only make a read happen sooner, and polling finds what they miss. A folder whose
 * database is very busy is polled instead of watched, until it is quiet again.
 */
export function watchFolders(onEvent: (folder: string, name: string | null) => void): FolderWatch {
  const watchers = new Map<string, { identity: string; stop: () => void }>();
  const refused = new Set<string>();
  let closed = false;

  function remove(folder: string): void {
    watchers.get(folder)?.stop();
    watchers.delete(folder);
    refused.delete(folder);
  }

  function add(folder: string): void {
    try {
      const identity = stampOf(folder)?.identity;
      if (closed || (identity && watchers.get(folder)?.identity === identity)) return;
      remove(folder);
      if (!identity) return;
      const isBusy = eventCounter();
      const watcher = watch(folder, (_, name) => {
        if (DATABASE_LOG.test(name ?? "") && isBusy()) pollInstead(folder, identity);
        onEvent(folder, name);
      });
      watcher.on("error", () => {
        remove(folder);
      });
      watchers.set(folder, { identity, stop: () => watcher.close() });
    } catch (error) {
      // Any other error also stops the folder from being read, and the source reports that.
      if (["ENOSPC", "EMFILE"].includes(codeOf(error))) refused.add(folder);
    }
  }

  function pollInstead(folder: string, identity: string): void {
    const stop = pollBusyFolder(folder, {
      onChange: (name) => onEvent(folder, name),
      onEnd() {
        remove(folder);
        add(folder);
      },
    });
    if (!stop) return;
    remove(folder);
    watchers.set(folder, { identity, stop });
    // Closing the watcher dropped its queued events, so say that anything may have changed.
    onEvent(folder, null);
  }

  return {
    add,
    remove,
    exhausted: () => refused.size > 0,
    close() {
      closed = true;
      [...watchers.keys()].forEach(remove);
    },
  };
}

/** Returns the function that counts an event, and says whether the folder has just become busy. */
function eventCounter(): () => boolean {
  let since = 0;
  let events = 0;
  return () => {
    if (performance.now() - since > BUSY.withinMs) {
      since = performance.now();
      events = 0;
    }
    return ++events === BUSY.events;
  };
}
