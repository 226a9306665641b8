import { hostOf } from "@/lib/agents/place";
import { entryOf, type JournalEntry, linksAfter } from "@/server/journal/entry";
import { deliveriesById } from "@/server/journal/outbox";
import { type OrderedPauses, trackPause } from "@/server/journal/pauses";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { replaceBatch } from "@/server/sources/diff";
import { pauseFileNameOf } from "@/server/sources/run-dir";

/** The root under which a replica's index keeps how far it has read the stream. */
export const NATS_ROOT = "nats";

const PART: Part = { root: NATS_ROOT, folder: "NATS", owner: null, path: "breaker", table: null };

/** A resume that a host has not confirmed yet. */
export interface WaitingResume {
  host: string | null;
  filenames: string[];
  /** At the end of a lease: that end. Only the files that state it are removed. */
  lease?: string;
  /** When it was ordered or, if a try has failed since, when that was recorded. */
  triedAt: number;
}

export interface JournalPauses extends RunningSource {
  waitingResumes: () => WaitingResume[];
}

/**
 * Derives pauses from the journal's latest breaker commands, since a replica has no pause files.
 * They merge with the hosts' own pause files, and also apply to agents that have no host.
 */
export function followJournalPauses(
  journalFile: string,
  { factStore, emit }: SourceContext,
): JournalPauses {
  const sql = sqlOn(openSqlite(journalFile, { readonly: true, fileMustExist: true }));
  const pauses: OrderedPauses = new Map();
  const resumes = new Map<string, WaitingResume>();
  let seq = 0;

  function trackResumes(entry: JournalEntry): void {
    const { event } = entry;
    const triedAt = Date.parse(entry.at);
    for (const [id, delivery] of deliveriesById(entry)) {
      if (delivery.type !== "pause" || delivery.content !== null) continue;
      const { runDir, filenames, lease } = delivery;
      resumes.set(id, { host: hostOf(runDir), filenames, lease, triedAt });
    }
    if (!("delivery" in event)) return;
    const resume = resumes.get(event.delivery);
    if (resume && event.action === "delivery.failed") resume.triedAt = triedAt;
    else resumes.delete(event.delivery);
  }

  function poll(): void {
    for (const link of linksAfter(sql, seq)) {
      seq = link.seq;
      const entry = entryOf(link);
      if (!entry) continue;
      trackResumes(entry);
      trackPause(pauses, entry);
    }
    const facts = [...pauses].map(([agent, draft]): Fact => ({
      type: "record",
      key: pauseFileNameOf(agent),
      draft,
      rank: -1,
    }));
    emit([replaceBatch(factStore, PART, facts)]);
  }

  poll();
  const waitingResumes = (): WaitingResume[] => [...resumes.values()];
  return { firstRead: Promise.resolve(), poll, stop: sql.close, waitingResumes };
}
