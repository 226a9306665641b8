import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { journalFileIn } from "@/server/journal/file";
import { type Journal, openJournal } from "@/server/journal/journal";

/** The actor in the audit log for what is done at the command line. No key can have this name. */
export function terminalUser(): string {
  try {
    return `(terminal: ${userInfo().username})`;
  } catch {
    return "(terminal)";
  }
}

/** Works on the journal, whether or not a server is running on it. */
export async function withJournal<T>(
  dataDir: string,
  work: (journal: Journal) => T | Promise<T>,
  { create = false } = {},
): Promise<T> {
  const file = journalFileIn(dataDir);
  if (!create && !existsSync(file)) {
    throw new Error(
      `There is no journal in ${dataDir}. Give the server's --data-dir; the demo's ends in /demo.`,
    );
  }
  const journal = openJournal(file);
  try {
    return await work(journal);
  } finally {
    journal.close();
  }
}
