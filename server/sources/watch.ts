import { type FSWatcher, watch } from "node:fs";
import { codeOf } from "@/server/failure";
import { stampOf } from "./stamp";

export interface FolderWatch {
  /** Starts to watch a folder, or starts again if it was replaced. */
  add: (folder: string) => void;
  remove: (folder: string) => void;
  /** The system has no watchers left, so some changes are found only by polling. */
  exhausted: () => boolean;
  close: () => void;
}

/**
 * One watcher for each folder and none for files, since a mesh can hold more files than the
 * system has watchers. Events only hasten a read: the poll behind them finds what they miss.
 */
export function watchFolders(onEvent: (folder: string, name: string | null) => void): FolderWatch {
  const watchers = new Map<string, { identity: string; watcher: FSWatcher }>();
  const refused = new Set<string>();
  let closed = false;

  function remove(folder: string): void {
    watchers.get(folder)?.watcher.close();
    watchers.delete(folder);
    refused.delete(folder);
  }

  function add(folder: string): void {
    try {
      const identity = stampOf(folder)?.identity;
      if (closed || (identity && watchers.get(folder)?.identity === identity)) return;
      remove(folder);
      if (!identity) return;
      const watcher = watch(folder, (_, name) => {
        onEvent(folder, name);
      });
      watcher.on("error", () => {
        remove(folder);
      });
      watchers.set(folder, { identity, watcher });
    } catch (error) {
      // Any other cause stops the folder from being read too, and is reported there.
      if (["ENOSPC", "EMFILE"].includes(codeOf(error))) refused.add(folder);
    }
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
