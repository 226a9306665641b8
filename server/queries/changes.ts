import { type Change, parsePosition } from "@/lib/live/events";
import type { MeshRecord } from "@/lib/model/record";
import { stored } from "@/server/platform/sql";
import type { Reader } from "./reader";

export function currentPosition(reader: Reader): string {
  return reader.value<string>("SELECT epoch || '.' || seq FROM meta") ?? "";
}

/** Returns the changes between two positions, or null if the log no longer has them all. */
export function changesBetween(reader: Reader, from: string, to: string): Change[] | null {
  const start = parsePosition(from);
  const end = parsePosition(to);
  if (!start || start.epoch !== end?.epoch || start.seq > end.seq) return null;
  if (start.seq === end.seq) return [];
  return reader.atomically(() => {
    if (reader.get("SELECT 1 FROM meta WHERE floor > ?", start.seq)) return null;
    return reader
      .all<{ seq: number; before: string | null; after: string | null }>(
        "SELECT seq, before, after FROM changes WHERE seq > ? AND seq <= ? ORDER BY seq",
        start.seq,
        end.seq,
      )
      .map(({ seq, before, after }) => ({
        seq,
        before: stored<MeshRecord | null>(before ?? "null"),
        after: stored<MeshRecord | null>(after ?? "null"),
      }));
  });
}
