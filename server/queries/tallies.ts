import type { Link, Pattern, Summary } from "@/lib/summary";
import type { Reader } from "./reader";

/** The mesh promotes a pattern to a rule once it has been seen this often. */
const PROMOTE_AT = 3;

/** Of all messages, or of those sent by a moment. */
export function links(reader: Reader, until?: string): Link[] {
  return reader.all(
    `SELECT m."from", t.value "to", count(*) messages, max(m.at) lastAt
     FROM "messages:tags" t JOIN messages m ON m._n = t.n
     WHERE t.name = 'to' AND (:until IS NULL OR m.at <= :until) GROUP BY 1, 2 ORDER BY 1, 2`,
    { until: until ?? null },
  );
}

export function promotionScan(reader: Reader): Pattern[] {
  return reader
    .all<Omit<Pattern, "promotable">>(
      `SELECT patternType, count(*) lessons,
         count(*) FILTER (WHERE promotionStatus LIKE '%graduated') graduated
       FROM lessons WHERE patternType IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1`,
    )
    .map((pattern) => ({ ...pattern, promotable: pattern.lessons >= PROMOTE_AT }));
}

export function predictionRecord(reader: Reader): Summary["predictions"] {
  return reader.all("SELECT domain, outcome, count(*) count FROM predictions GROUP BY 1, 2");
}

export function actionResults(reader: Reader): Summary["actions"] {
  return reader.all(
    "SELECT evaluatorTier, evaluatorResult, count(*) count FROM actions GROUP BY 1, 2",
  );
}

export function runsByAgent(reader: Reader): Summary["runs"] {
  return reader.all(`
    SELECT agent, count(*) runs, count(*) FILTER (WHERE failed) failed, sum(cost) cost
    FROM runs GROUP BY 1 ORDER BY 4 DESC, 1`);
}
