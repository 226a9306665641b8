import type { LessonPattern, Summary } from "@/lib/live/summary";
import { filterOf } from "./plan";
import type { Reader } from "./reader";
import { rolledUp } from "./rolled-up";

/** The mesh promotes a pattern to a rule once it has been seen this often. */
const PROMOTE_AT = 3;

export function promotionScan(reader: Reader): LessonPattern[] {
  return reader
    .all<Omit<LessonPattern, "promotable">>(
      `SELECT patternType, count(*) lessons, sum(hasGraduated) graduated,
         total(max(coalesce(recurrence, 1), 1)) FILTER (WHERE NOT hasGraduated) seen
       FROM (SELECT patternType, recurrence,
         coalesce(promotionStatus LIKE '%graduated', graduatedTo IS NOT NULL) hasGraduated FROM lessons)
       WHERE patternType IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1`,
    )
    .map((pattern) => ({ ...pattern, promotable: pattern.seen >= PROMOTE_AT }));
}

export function predictionRecord(reader: Reader): Summary["predictions"] {
  return reader.all("SELECT domain, outcome, count(*) count FROM predictions GROUP BY 1, 2");
}

export function actionResults(reader: Reader): Summary["actions"] {
  type Row = Summary["actions"][number];
  return rolledUp<Row>(reader, "actions", [], ["evaluatorTier", "evaluatorResult"]) ?? [];
}

export function runsByAgent(reader: Reader, filters = ""): Summary["runs"] {
  const { sql, params } = filterOf(reader, "runs", filters);
  return reader.all(
    `SELECT agent, count(*) runs, count(*) FILTER (WHERE failed) failed, sum(cost) FILTER (WHERE started) cost
     FROM runs WHERE ${sql} GROUP BY 1 ORDER BY 4 DESC, 1`,
    ...params,
  );
}
