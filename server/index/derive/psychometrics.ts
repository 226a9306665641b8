import { numberIn } from "@/lib/model/constructs";
import type { Agent } from "@/lib/model/kinds/agents";
import type { Psychometrics, TrailPoint } from "@/lib/model/kinds/psychometrics";
import { contradictionsIn, readingsOf } from "@/lib/psychometrics/readings";
import { concernOf, extendTrail, snapshotPoints } from "@/lib/psychometrics/trail";
import { MINUTE, timeFields } from "@/lib/time/moment";
import { factsAt, factsOfType } from "@/server/index/facts";
import { firstOrLast, select } from "@/server/index/select";
import { type Sql, stored } from "@/server/platform/sql";
import { judgedAgents } from "./agents";
import { type Derivation, perIndex } from "./derivation";
import { inputsOf } from "./psychometric-inputs";

const RECENT_SNAPSHOTS = 12;
/** How many agents one pass updates. The rest wait, unless their readings are two minutes old. */
const AT_ONCE = 5;

/**
 * Returns an agent's trail from the journal. If several of its names have one, the latest is used.
 */
function keptTrailOf(sql: Sql, { id, aliases }: Agent): TrailPoint[] {
  const facts = [id, ...aliases].flatMap((name) =>
    factsOfType("trail", factsAt(sql, `trail:${name}`)),
  );
  const trails = facts.map(({ fact }) => fact.points);
  return trails.sort((a, b) => (b.at(-1)?.at ?? 0) - (a.at(-1)?.at ?? 0))[0] ?? [];
}

/** Computes an agent's current readings, and returns them with its extended trail. */
export function psychometricsOf(
  sql: Sql,
  agent: Agent,
  now: number,
): { record: Psychometrics; body: TrailPoint[] } {
  const { id } = agent;
  const sensors = select(sql, "sensors", "WHERE agent = ? ORDER BY _tie", id);
  const snapshots = firstOrLast(
    sql,
    "observations",
    "last",
    RECENT_SNAPSHOTS,
    "snapshotOf = ?",
    id,
  );
  const body = sql.value<string>(
    "SELECT coalesce(_body, '[]') FROM psychometrics WHERE id = ?",
    id,
  );
  const trail = body ? stored<TrailPoint[]>(body) : keptTrailOf(sql, agent);
  const reported = Object.fromEntries(sensors.map((sensor) => [sensor.name, sensor]));
  const inputs = inputsOf(sql, { agent, sensors, snapshot: snapshots[0] }, now);
  const readings = readingsOf(inputs, reported);
  const times = Object.values(readings).flatMap(({ at }) => at ?? []);

  return {
    record: {
      kind: "psychometrics",
      id,
      agent: id,
      ...timeFields(times.sort().at(-1) ?? null),
      tier: "private",
      origins: [
        ...new Map(
          sensors.flatMap(({ origins }) => origins).map((each) => [each.path, each]),
        ).values(),
      ],
      facets: [],
      caveats: sensors.flatMap(({ caveats }) => caveats),
      inputs,
      readings,
      contradictions: contradictionsIn(readings),
      observedTokensPerCall: numberIn(reported.tokens_per_call?.values, "value"),
      ...concernOf(readings, [...trail, ...snapshotPoints(snapshots)], now),
    },
    body: extendTrail(trail, readings, now),
  };
}

/** For each agent, when its readings were last computed, and from which reading of the agent. */
const memoryOf = perIndex(() => new Map<string, { from: object; at: number }>());

/** Recomputes the readings whose agent has changed, or that are a minute old. */
export function derivePsychometrics({ sql, replace, filled }: Derivation, now: number): void {
  const last = memoryOf(sql);
  if (!filled) return;
  const due = [...judgedAgents(sql)]
    .map(([id, from]) => ({ id, from, age: Math.abs(now - (last.get(id)?.at ?? 0)) }))
    .filter(({ id, from, age }) => from !== last.get(id)?.from || age >= MINUTE)
    .sort((a, b) => b.age - a.age)
    .filter(({ age }, place) => place < AT_ONCE || age >= 2 * MINUTE);
  for (const { id, from } of due) {
    const entries = select(sql, "agents", "WHERE id = ?", id).map((agent) =>
      psychometricsOf(sql, agent, now),
    );
    replace("psychometrics", id, entries);
    last.set(id, { from, at: now });
  }
}
