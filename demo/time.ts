export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoTime(at: number): string {
  return new Date(at).toISOString();
}

/** SQLite's own form, which is always UTC. */
export function sqliteTime(at: number): string {
  return isoTime(at).slice(0, 19).replace("T", " ");
}

export function isoDate(at: number): string {
  return isoTime(at).slice(0, 10);
}
