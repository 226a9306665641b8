import { MINUTE } from "@/lib/time/moment";

/**
 * How many row numbers one minute has. A record's row number, `_n`, comes from the bucket of
 * numbers for its minute, which fills in order of arrival. So every index, including the search
 * tables, is in time order without storing a time, and only the records within a bucket need
 * sorting.
 */
export const BUCKET_SIZE = 2 ** 24;

/** Records without a time come first, spread by the first two characters of their ids. */
const UNDATED_BUCKETS = 128 * 128;
const LAST_MINUTE = 2 ** 28;

export const FIRST_DATED = (UNDATED_BUCKETS + 1) * BUCKET_SIZE;

/** The first row number of a time's minute bucket. */
export function minuteBucketAt(at: string): number {
  const minute = Math.floor(Date.parse(at) / MINUTE) || 0;
  return FIRST_DATED + Math.min(Math.max(minute, 0), LAST_MINUTE) * BUCKET_SIZE;
}

/**
 * Returns the first row number of a record's bucket, given its sort key from `tieBreakOf`. A key
 * that sorts later never gets an earlier bucket.
 */
export function minuteBucketOf(tie: string): number {
  if (!tie.startsWith(" ")) return minuteBucketAt(tie.slice(0, tie.indexOf(" ")));
  if (!tie.startsWith(" 000000 ")) return UNDATED_BUCKETS * BUCKET_SIZE;
  const first = tie.charCodeAt(8) || 0;
  const second = tie.charCodeAt(9) || 0;
  return Math.min(first * 128 + Math.min(second, 127), UNDATED_BUCKETS - 1) * BUCKET_SIZE;
}

export function bucketHolding(n: number): number {
  return n - (n % BUCKET_SIZE);
}
