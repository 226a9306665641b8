import type { Folder } from "@/demo/folder/folder";
import { sqliteTime } from "@/demo/time";

export interface Budget {
  spent: number;
  /** Null when unlimited. */
  cutoff: number | null;
  blocks: number;
}

const READ = {
  older: "budget_max - budget_current spent, budget_max cutoff",
  newer: "budget_spent spent, nullif(budget_cutoff, 0) cutoff",
};
const WRITE = { older: "budget_current = budget_max - ?", newer: "budget_spent = ?" };

export function readBudget(folder: Folder): Budget {
  const [budget] = folder
    .local()
    .all<Budget>(
      `SELECT ${READ[folder.generation]}, consecutive_blocks blocks FROM ${folder.tables.budget}`,
    );
  return budget ?? { spent: 0, cutoff: null, blocks: 0 };
}

export function isExhausted({ spent, cutoff }: Budget): boolean {
  return cutoff !== null && spent >= cutoff;
}

export function writeBudget(
  folder: Folder,
  now: number,
  { spent, blocks }: Pick<Budget, "spent" | "blocks">,
  occasion: "last_action" | "last_audit",
): void {
  folder.local().run(
    `UPDATE ${folder.tables.budget}
     SET ${WRITE[folder.generation]}, consecutive_blocks = ?, ${occasion} = ?, updated_at = ?`,
    spent,
    blocks,
    sqliteTime(now),
    sqliteTime(now),
  );
}
