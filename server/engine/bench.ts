import { join } from "node:path";
import { queryRunner, type Runner } from "@/server/console/runner";
import { openSavedQueries, type SavedQueries } from "@/server/console/saved";
import { type Inspector, inspectorAt } from "@/server/diagnostics/inspector";
import { indexFileIn } from "@/server/index/file";
import { openReviews, type Reviews } from "@/server/lineage/reviews";
import type { Engine } from "./engine";

/** What researchers work with. */
export interface Bench {
  run: Runner;
  saved: SavedQueries;
  reviews: Reviews;
  inspect: Inspector;
}

export function openBench({ journal, settings: { dataDir } }: Engine, queryScript: URL): Bench {
  return {
    run: queryRunner(queryScript, indexFileIn(dataDir), join(dataDir, "queries")),
    saved: openSavedQueries(journal),
    reviews: openReviews(journal),
    inspect: inspectorAt(new URL("inspect.js", queryScript), join(dataDir, "inspections")),
  };
}
