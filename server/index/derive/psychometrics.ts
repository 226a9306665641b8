import type { Agent } from "@/lib/model/agent";
import type { Psychometrics, TrailPoint } from "@/lib/model/psychometrics";
import { MINUTE, timeFields } from "@/lib/moment";
import { numberIn } from "@/lib/psychometrics/constructs";
import { contradictionsIn, readingsOf } from "@/lib/psychometrics/readings";
import { concernOf, extendTrail, snapshotPoints } from "@/lib/psychometrics/trail";
import { outermost, select } from "@/server/index/select";
import { type Sql, stored } from "@/server/sql";
import type { Derivation } from "./derivation";
import { inputsOf } from "./psychometric-inputs";

const RECENT_SNAPSHOTS = 12;
/** A pass is followed by a rest of this many times its length, so it takes 0.5% of a core. */
const REST = 200;

/** One agent's readings as the index stands, and its trail with them. */
export function psychometricsOf(
  sql: Sql,
  agent: Agent,
  now: number,
): { record: Psychometrics; body: TrailPoint[] } {
  const { id } = agent;
  const sensors = select(sql, "sensors", "WHERE agent = ? ORDER BY _tie", id);
  const snapshots = outermost(sql, "observations", "last", RECENT_SNAPSHOTS, "snapshotOf = ?", id);
  const earlier = sql.get<{ _body: string | null }>(
    "SELECT _body FROM psychometrics WHERE id = ?",
    id,
  );
  const trail = stored<TrailPoint[]>(earlier?._body ?? "[]");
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
    body: extendTrail(trail, readings),
  };
}

/** Returns a step that renews every agent's readings, when the index has changed or a minute has passed. */
export function psychometer(): (derivation: Derivation, now: number) => void {
  let last = { seq: -1, at: -Infinity, took: 0, restsUntil: 0 };
  return ({ sql, replace, filled }, now) => {
    const began = performance.now();
    if (!filled || began < last.restsUntil) return;
    const seq = sql.get<{ seq: number }>("SELECT seq FROM meta")?.seq ?? 0;
    if (seq === last.seq && now - last.at < MINUTE) return;
    const entries = select(sql, "agents").map((agent) => psychometricsOf(sql, agent, now));
    replace("psychometrics", "roster", entries);
    const took = performance.now() - began;
    // One slow pass, as on a cold start, says nothing about the next.
    last = { seq, at: now, took, restsUntil: began + REST * Math.min(took, last.took) };
  };
}
