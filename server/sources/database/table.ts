import type { Fact } from "@/server/sources/batch";
import type { Row } from "@/server/sources/values/draft";

/** Whether the database has a table with all of these columns. */
export type Has = (table: string, ...columns: string[]) => boolean;

/** How the rows of one table become facts. Any column that is not in `needs` may be absent. */
export interface Mapping {
  /** The table's names, the newest first. */
  names: string[];
  /** Without these columns the table is a problem. */
  needs: string[];
  /** Further expressions to select. They look up by rowid, so that no fact has to hold one. */
  lookups?: (has: Has) => string[];
  /** Rows that are likely to be updated, which a large table reads ahead of the rest. */
  open?: { column: string; is: string };
  /** The file whose rows count when both have the record. `state.db` unless given. */
  home?: "state.local.db";
  read: (row: Row) => Fact;
}
