import { timeParamOf } from "@/lib/list/query";
import { calibrate, type Calibration } from "@/lib/statistics/calibration";
import { type DebtCurve, debtCurve, type FlagTally } from "@/lib/statistics/debt-curve";
import type { Reader } from "./reader";

export function debtOverTime(
  reader: Reader,
  horizon: string,
  query = new URLSearchParams(),
): DebtCurve {
  const rows = reader.all<Omit<FlagTally, "resolved"> & { resolved: number }>(`
    SELECT substr(at, 1, 10) raised, resolved, substr(resolvedAt, 1, 10) resolvedOn, count
    FROM "flags:count by at, resolved, resolvedAt"`);
  return debtCurve(
    rows.map((row) => ({ ...row, resolved: row.resolved === 1 })),
    horizon,
    timeParamOf(query, "at.from") ?? -Infinity,
    timeParamOf(query, "at.below") ?? Infinity,
  );
}

/** Only a recorded check counts. A sender's own word that it verified a claim does not. */
export function calibrationByAgent(reader: Reader): Calibration[] {
  return calibrate(
    reader.all(
      `SELECT agent, confidence, sum(count) claims, sum(count * verified) verified,
         sum(count * refuted) refuted
       FROM "claims:count by agent, verified, confidence, refuted" GROUP BY 1, 2`,
    ),
  );
}
