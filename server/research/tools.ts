import { join } from "node:path";
import { indexFileIn } from "@/server/index/file";
import type { Engine } from "@/server/queries/engine";
import { type Inspector, inspectorAt } from "./diagnostics/inspector";
import { openReviews, type Reviews } from "./lineage-reviews";
import { queryRunner, type Runner } from "./sql/runner";
import { openSavedQueries, type SavedQueries } from "./sql/saved";

/** What researchers work with. */
export interface ResearchTools {
  run: Runner;
  saved: SavedQueries;
  reviews: Reviews;
  inspect: Inspector;
}

export function openResearchTools(
  { journal, settings: { dataDir } }: Engine,
  queryScript: URL,
): ResearchTools {
  return {
    run: queryRunner(queryScript, indexFileIn(dataDir), join(dataDir, "queries")),
    saved: openSavedQueries(journal),
    reviews: openReviews(journal),
    inspect: inspectorAt(new URL("inspect.js", queryScript), join(dataDir, "inspections")),
  };
}
