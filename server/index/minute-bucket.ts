import { MINUTE } from "@/lib/time/moment";

/**
 * A record's row number, `_n`, says roughly where it stands in time: each minute has a shelf of
 * numbers, filled in order of arrival. So every index, the search tables too, is in the order of
 * time without holding a time, and only the records of one shelf ever need sorting.
 */
export const SHELF_SIZE = 2 ** 24;

/** Records without a time come first, spread by the first two characters of their ids. */
const UNDATED_SHELVES = 128 * 128;
const LAST_MINUTE = 2 ** 28;

export const FIRST_DATED = (UNDATED_SHELVES + 1) * SHELF_SIZE;

/** The first row number of a time's shelf. */
export function shelfAt(at: string): number {
  const minute = Math.floor(Date.parse(at) / MINUTE) || 0;
  return FIRST_DATED + Math.min(Math.max(minute, 0), LAST_MINUTE) * SHELF_SIZE;
}

/** The shelf for a tie-break of `lib/list/match.ts`. A later tie-break is never on an earlier shelf. */
export function shelfOf(tie: string): number {
  if (!tie.startsWith(" ")) return shelfAt(tie.slice(0, tie.indexOf(" ")));
  if (!tie.startsWith(" 000000 ")) return UNDATED_SHELVES * SHELF_SIZE;
  const [first, second] = [tie.charCodeAt(8) || 0, tie.charCodeAt(9) || 0];
  return Math.min(first * 128 + Math.min(second, 127), UNDATED_SHELVES - 1) * SHELF_SIZE;
}

export function shelfHolding(n: number): number {
  return n - (n % SHELF_SIZE);
}
