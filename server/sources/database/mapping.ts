import type { Fact } from "@/server/sources/batch";
import type { Row } from "@/server/sources/values/draft";

/** Whether the database has a table with all of these columns. */
export type Has = (table: string, ...columns: string[]) => boolean;

/** How the rows of one table become facts. Any column that is not in `needs` may be absent. */
export interface Mapping {
  /** The table's name, followed by the names that older schemas gave it. */
  names: string[];
  /** The required columns. A table that lacks one is reported as a problem, and is not read. */
  needs: string[];
  /**
   * Extra expressions to select. They resolve references by rowid, so that no fact holds a rowid.
   */
  lookups?: (has: Has) => string[];
  /** Picks the rows that are likely to be updated. They are checked on every change. */
  open?: { column: string; is: string };
  /** The file whose row is shown when both databases have the record. The default is `state.db`. */
  home?: "state.local.db";
  read: (row: Row) => Fact;
}
