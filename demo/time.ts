import { isoTime } from "@/lib/time/moment";

/** SQLite's own form, which is always UTC. */
export function sqliteTime(at: number): string {
  return isoTime(at).slice(0, 19).replace("T", " ");
}

export function isoDate(at: number): string {
  return isoTime(at).slice(0, 10);
}
