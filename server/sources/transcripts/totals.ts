import { basename, dirname } from "node:path";
import type { RunSlice } from "@/lib/runs/slice";
import { keepRunTotals, runTotalKeys, storedRunTotals } from "@/server/journal/run-totals";
import { causeOf } from "@/server/platform/errors";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import type { Fact, SourceContext } from "@/server/sources/batch";

export const KEPT_RUNS_ROOT = "kept runs";
/** Starts the key of every fact that is a slice of a transcript. */
export const SLICE_KEY = "slice ";

export interface TotalsKeeper {
  /** Wraps the context's `emit`. Every source must use this one, so that no slice is missed. */
  emit: SourceContext["emit"];
  close: () => void;
}

/**
 * Copies the totals of each slice of a transcript into the journal, whether it was read here or by
 * a collector. While the index lacks a slice, the journal's copy stands in for it.
 */
export function keepTotals(journalFile: string, { factStore, emit }: SourceContext): TotalsKeeper {
  const db = openSqlite(journalFile, { fileMustExist: true });
  // After a power cut the transcripts are still there, so these rows need not be synced at once.
  db.pragma("synchronous = NORMAL");
  const journal = sqlOn(db);
  const part = {
    root: KEPT_RUNS_ROOT,
    folder: dirname(journalFile),
    owner: null,
    path: basename(journalFile),
    table: "run_totals",
  };
  const unsaved = new Map<string, RunSlice>();
  let failing = false;

  function save(): void {
    try {
      journal.atomically(() => unsaved.forEach((slice, key) => keepRunTotals(journal, key, slice)));
      unsaved.clear();
      failing = false;
    } catch (error) {
      if (!failing)
        console.error(`The totals of runs are not being kept, since ${causeOf(error)}.`);
      failing = true;
    }
  }

  function standIns(keys: string[]): Fact[] {
    return keys.flatMap((key): Fact[] => {
      const slice = unsaved.get(key) ?? storedRunTotals(journal, key);
      return slice ? [{ type: "run-slice", key, slice }] : [];
    });
  }

  if (!factStore.find(part))
    emit([{ part, upserts: standIns(runTotalKeys(journal)), removals: [] }]);

  return {
    emit(batches) {
      const read = batches.flatMap(({ upserts }) =>
        upserts.flatMap((fact) =>
          fact.type === "run-slice" && fact.key.startsWith(SLICE_KEY) ? fact : [],
        ),
      );
      const gone = batches.flatMap(({ removals }) =>
        removals.filter((key) => key.startsWith(SLICE_KEY)),
      );
      for (const { key, slice } of read) unsaved.set(key, slice);
      if (read.length > 0) save();
      const removals = read.map(({ key }) => key).filter((key) => factStore.factOf(part, key));
      const upserts = standIns(gone);
      emit(
        upserts.length + removals.length > 0 ? [...batches, { part, upserts, removals }] : batches,
      );
    },
    close() {
      if (unsaved.size > 0) save();
      journal.close();
    },
  };
}
