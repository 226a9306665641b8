import { existsSync } from "node:fs";
import { journalFileIn } from "@/server/journal/file";
import { isDataDirInUse } from "@/server/platform/data-dir-lock";
import { demoFolderIn, isDemoFolder } from "./demo-process";

export function hasJournal(folder: string): boolean {
  return existsSync(journalFileIn(folder));
}

/** The folders of a data directory that hold a journal: its own, and the demo's. */
export function journalFoldersIn(dataDir: string): string[] {
  return [dataDir, ...[demoFolderIn(dataDir)].filter(isDemoFolder)].filter(hasJournal);
}

/**
 * Tells the person at the terminal when a command does not use the data directory's own journal.
 */
export function announced(folder: string): string {
  if (isDemoFolder(folder)) console.error(`Using the demo's journal, in ${folder}.`);
  return folder;
}

/**
 * Returns the folder whose journal a command should use, preferring the running server's. A stopped
 * demo's journal is used only for reading, since the demo's next start erases it.
 */
export function journalFolderIn(dataDir: string, purpose: "read" | "write"): string {
  const demo = demoFolderIn(dataDir);
  if (!isDemoFolder(demo) || !hasJournal(demo) || isDataDirInUse(dataDir)) return dataDir;
  const isOnlyJournal = purpose === "read" && !hasJournal(dataDir);
  return isOnlyJournal || isDataDirInUse(demo) ? announced(demo) : dataDir;
}
