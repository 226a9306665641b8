import type { TrailPoint } from "@/lib/model/kinds/psychometrics";
import { TRAIL_LENGTH } from "@/lib/psychometrics/trail";
import type { Sql } from "@/server/platform/sql";

/** Each agent's psychometric readings, oldest first. */
export function keptTrails(journal: Sql): Map<string, TrailPoint[]> {
  const trails = new Map<string, TrailPoint[]>();
  const query = "SELECT agent, at, valence, activation, load, reserve FROM trails ORDER BY at";
  for (const { agent, ...point } of journal.all<TrailPoint & { agent: string }>(query))
    trails.set(agent, [...(trails.get(agent) ?? []), point]);
  return trails;
}

/** Stores the points that are newer than the stored ones, and keeps the last `TRAIL_LENGTH`. */
export function keepTrail(journal: Sql, agent: string, points: TrailPoint[], seen: string): void {
  // Remove the points in the future that `extendTrail` has dropped.
  const end = Math.max(Date.parse(seen), points.at(-1)?.at ?? Number.MAX_SAFE_INTEGER);
  journal.run("DELETE FROM trails WHERE agent = ? AND at > ?", agent, end);
  const last = journal.value<number | null>("SELECT max(at) FROM trails WHERE agent = ?", agent);
  for (const point of points.filter(({ at }) => at > (last ?? -Infinity))) {
    const values = ":agent, :at, :valence, :activation, :load, :reserve, :seen";
    journal.run(`INSERT INTO trails VALUES (${values})`, { ...point, agent, seen });
  }
  journal.run(
    `DELETE FROM trails WHERE agent = :agent AND at <= (
       SELECT at FROM trails WHERE agent = :agent ORDER BY at DESC LIMIT 1 OFFSET ${TRAIL_LENGTH})`,
    { agent },
  );
}
