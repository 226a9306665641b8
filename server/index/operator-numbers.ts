import { HUMAN } from "@/lib/agents/names";
import { operatorFileNumber } from "@/lib/agents/operator-files";
import type { MeshRecord } from "@/lib/model/record";
import type { Sql } from "@/server/platform/sql";

const DIGITS = 9;

/** The values of one folder are neighbours in the index, in the order of their numbers. */
function valueOf(folder: string, number: number): string {
  return JSON.stringify(folder) + String(number).padStart(DIGITS, "0");
}

/** The values of the column `operatorNumber`: a `from-human` number with each folder that has it. */
export function operatorNumbersOf(record: MeshRecord): string[] {
  if (record.kind !== "messages" || record.from !== HUMAN) return [];
  const number = Math.max(0, ...record.filenames.map(operatorFileNumber));
  return number === 0 ? [] : record.origins.map(({ folder }) => valueOf(folder, number));
}

/**
 * Returns the highest `from-human` number in any session of a folder. meshd and agentd treat a
 * filename as a duplicate even if another session used it.
 */
export function lastOperatorNumberIn(sql: Sql, folder: string): number {
  const last = sql.value<string | null>(
    `SELECT max(value) FROM main."messages:tags" WHERE name = 'operatorNumber' AND value BETWEEN ? AND ?`,
    valueOf(folder, 0),
    valueOf(folder, 10 ** DIGITS - 1),
  );
  return Number(last?.slice(-DIGITS) ?? 0);
}
