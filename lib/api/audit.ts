/** The answer of `/api/v1/audit/verification`. */
export interface Verification {
  intact: boolean;
  entries: number;
  /** The last sound entry's hash. Keep it elsewhere to notice if the end is later cut off. */
  head: string;
  fault: string | null;
}
