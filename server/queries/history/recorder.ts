import type { Watch } from "@/lib/history/model";
import { DAY, isoTime, MINUTE } from "@/lib/time/moment";
import { keepTrail } from "@/server/journal/trails";
import { causeOf } from "@/server/platform/errors";
import { type Sql, stored } from "@/server/platform/sql";
import { changesBetween, currentPosition } from "@/server/queries/changes";
import type { Reader } from "@/server/queries/reader";
import { type Observations, openObservations } from "./observations";

/**
 * A watch is a period in which Compositor observed the mesh. Its end time is saved at least this
 * often, so a crash loses no more than this.
 */
const EXTEND_MS = MINUTE;
/** A gap this long between the engine's ticks means that the machine slept, and ends the watch. */
const LONGEST_GAP_MS = MINUTE;

/** What history queries read: the journal's observed states, and the periods that they cover. */
export interface Observed {
  journal: Sql;
  watches: Watch[];
}

export interface Recorder {
  /** Notes the index's new changes. Call it only while the index is up to date. */
  noteChanges: () => void;
  /** Like `noteChanges`, but also writes the notes to the journal. Call it every few seconds. */
  tick: () => void;
  /** Ends the watch. The next `noteChanges` begins another. */
  endWatch: () => void;
  /** All that has been noticed, up to this moment. */
  observed: () => Observed;
}

interface Watching {
  observations: Observations;
  /** Null until the watch is first written. */
  id: number | null;
  began: number;
  seenAt: number;
  writtenAt: number;
  position: string;
  countedAt: string;
}

export function ageOut(journal: Sql, retentionDays: number, now: number): void {
  if (retentionDays === 0) {
    for (const table of ["states", "watches", "peer_rows", "trails"])
      journal.run(`DELETE FROM ${table}`);
    return;
  }
  const oldest = isoTime(now - retentionDays * DAY);
  journal.run("DELETE FROM states WHERE until <= ?", oldest);
  // An old state that still lasts is kept, but is no longer listed as a change.
  journal.run("UPDATE states SET witnessed = 0, was = NULL WHERE at < ? AND witnessed", oldest);
  for (const table of ["peer_rows", "trails"])
    journal.run(`DELETE FROM ${table} WHERE seen <= ?`, oldest);
  journal.run("DELETE FROM watches WHERE ended <= ?", oldest);
  journal.run("UPDATE watches SET began = ? WHERE began < ?", oldest, oldest);
}

/**
 * `index` must be the full audience's reader. With a retention of 0, no history is recorded or
 * kept.
 */
export function openRecorder(
  journal: Sql,
  index: Reader,
  retentionDays: number,
  clock: () => number = Date.now,
): Recorder {
  let watch: Watching | null = null;
  let failing = false;
  let trailsKeptAt = 0;

  /** Saves the trails. Once a minute is enough, since a trail gains at most one point a minute. */
  function keepTrails(now: number): void {
    for (const [agent, body] of index.rows<[string, string]>("SELECT id, _body FROM psychometrics"))
      keepTrail(journal, agent, stored(body), isoTime(now));
    trailsKeptAt = now;
  }

  function write(current: Watching, always: boolean): void {
    const { observations, seenAt, position } = current;
    if (current.countedAt !== position) observations.countTotals(isoTime(seenAt));
    current.countedAt = position;
    if (!always && observations.isEmpty() && seenAt - current.writtenAt < EXTEND_MS) return;
    journal.atomically(() => {
      current.id ??= journal.run(
        "INSERT INTO watches (began, ended) VALUES (?, '')",
        isoTime(current.began),
      );
      journal.run("UPDATE watches SET ended = ? WHERE id = ?", isoTime(seenAt), current.id);
      observations.write();
      if (always || Math.abs(seenAt - trailsKeptAt) >= EXTEND_MS) keepTrails(seenAt);
      ageOut(journal, retentionDays, seenAt);
    });
    current.writtenAt = seenAt;
    failing = false;
  }

  function endWatch(): void {
    if (watch) write(watch, true);
    watch = null;
  }

  function noteChanges(): void {
    if (retentionDays === 0) return;
    const now = clock();
    const position = currentPosition(index);
    const changes = watch && changesBetween(index, watch.position, position);
    if (watch && changes && Math.abs(now - watch.seenAt) <= LONGEST_GAP_MS) {
      watch.seenAt = Math.max(now, watch.seenAt);
      watch.position = position;
      watch.observations.noteChanges(changes, isoTime(watch.seenAt));
      return;
    }
    endWatch();
    const observations = openObservations(journal, index);
    observations.noteStates(isoTime(now));
    const times = { began: now, seenAt: now, writtenAt: now };
    watch = { observations, id: null, ...times, position, countedAt: position };
    write(watch, true);
  }

  /** Catches errors, so that a journal which cannot be written only leaves a gap in the history. */
  function safely(work: () => void): void {
    try {
      index.atomically(work);
    } catch (error) {
      if (!failing) console.error(`History is not being kept, since ${causeOf(error)}.`);
      failing = true;
      watch = null;
    }
  }

  function tick(): void {
    noteChanges();
    if (watch) write(watch, false);
  }

  safely(() => ageOut(journal, retentionDays, clock()));
  return {
    noteChanges: () => safely(noteChanges),
    tick: () => safely(tick),
    endWatch: () => safely(endWatch),
    observed() {
      if (watch) safely(tick);
      const watches = journal.all<Watch>(
        "SELECT began, iif(id = ?, ?, ended) ended FROM watches ORDER BY id",
        watch?.id ?? null,
        isoTime(watch?.seenAt ?? 0),
      );
      return { journal, watches };
    },
  };
}
