import type { RunSlice } from "@/lib/runs/slice";
import { type Sql, stored } from "@/server/platform/sql";

/** Stores a slice's model calls and prompts, but no tool calls, for when its transcript is gone. */
export function keepRunTotals(journal: Sql, key: string, slice: RunSlice): void {
  const totals = JSON.stringify({ ...slice, uses: [], results: [], ending: null });
  journal.run("INSERT OR REPLACE INTO run_totals VALUES (?, ?)", key, totals);
}

export function storedRunTotals(journal: Sql, key: string): RunSlice | null {
  return stored(journal.value<string>("SELECT slice FROM run_totals WHERE key = ?", key) ?? "null");
}

export function runTotalKeys(journal: Sql): string[] {
  return journal.rows<[string]>("SELECT key FROM run_totals").flat();
}
