import { journalFileIn } from "@/server/journal/file";
import type { SourceContext } from "@/server/sources/batch";
import { followMesh, type RunningMesh } from "@/server/sources/mesh";
import type { Settings } from "./settings";

/** Everything that the index is made from. */
export function followFeeds(settings: Settings, context: SourceContext): RunningMesh {
  const journalFile = journalFileIn(settings.dataDir);
  return followMesh({ ...settings, journalFile, isElsewhere: () => false }, context);
}
