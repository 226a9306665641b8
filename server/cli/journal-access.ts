import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import type { Replica } from "@/server/cluster/nats/replica";
import { journalFileIn } from "@/server/journal/file";
import { type Journal, openJournal } from "@/server/journal/journal";
import { assertNotMirror } from "@/server/journal/mirror";
import type { NatsSettings } from "@/server/platform/settings";

/** The actor in the audit log for what is done at the command line. No key can have this name. */
export function terminalUser(): string {
  try {
    return `(terminal: ${userInfo().username})`;
  } catch {
    return "(terminal)";
  }
}

/**
 * Opens the journal for writing. With NATS it is the cluster's journal, and the file is its mirror.
 */
export async function joinJournal(
  dataDir: string,
  bus: NatsSettings | undefined,
): Promise<{ journal: Journal; replica: Replica | null }> {
  const journal = openJournal(journalFileIn(dataDir));
  if (!bus) {
    assertNotMirror(journal);
    return { journal, replica: null };
  }
  const { joinCluster } = await import("@/server/cluster/nats/replica");
  const replica = await joinCluster(bus, journal, process.env.COMPOSITOR_CLUSTER_SECRET || null);
  return { journal: replica.journal, replica };
}

/** Reads the journal, whether or not a server is running on it. */
export async function withJournal<T>(
  dataDir: string,
  work: (journal: Journal) => T | Promise<T>,
): Promise<T> {
  const file = journalFileIn(dataDir);
  if (!existsSync(file)) {
    throw new Error(`There is no journal in ${dataDir}. Give the server's --data-dir.`);
  }
  const journal = openJournal(file);
  try {
    return await work(journal);
  } finally {
    journal.close();
  }
}
