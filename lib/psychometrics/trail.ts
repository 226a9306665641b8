import { z } from "zod";
import { type Block, numberIn } from "@/lib/model/constructs";
import type { Observation } from "@/lib/model/kinds/observations";
import type { Psychometrics, TrailPoint } from "@/lib/model/kinds/psychometrics";
import { HOUR, MINUTE } from "@/lib/time/moment";
import type { Readings } from "./readings";

export const TRAIL_LENGTH = 120;
const TRAIL_STEP_MS = MINUTE;

/** A reading older than this raises no concern. */
const CURRENT_MS = 30 * MINUTE;
const OVERLOAD = 80;
const LOW_RESERVE = 0.4;
const RESERVE_DROP = 0.2;

const Members = z.record(z.string(), z.unknown());

/** The numbers of a snapshot in an agent's `event_log`, from its blocks or its top level. */
export function snapshotValues({ detail }: Observation): Record<string, number> {
  let top: [string, unknown][];
  try {
    top = Object.entries(Members.parse(JSON.parse(detail ?? "")));
  } catch {
    return {};
  }
  const inner = top.flatMap(([, value]) => Object.entries(Members.safeParse(value).data ?? {}));
  return Object.fromEntries(
    [...inner, ...top].flatMap(([name, value]) =>
      typeof value === "number" ? [[name, value]] : [],
    ),
  );
}

function pointOf(at: string | null | undefined, values: Block): TrailPoint[] {
  const point = {
    valence: numberIn(values, "hedonic_valence"),
    activation: numberIn(values, "activation"),
    load: numberIn(values, "cognitive_load"),
    reserve: numberIn(values, "cognitive_reserve"),
  };
  const drawable = [point.activation, point.load, point.reserve].some((value) => value !== null);
  return at && drawable ? [{ at: Date.parse(at), ...point }] : [];
}

export function snapshotPoints(snapshots: Observation[]): TrailPoint[] {
  return snapshots.flatMap((snapshot) => pointOf(snapshot.at, snapshotValues(snapshot)));
}

/** The present readings as a point, if they give one. */
export function presentPoints(readings: Readings): TrailPoint[] {
  const drawn = [readings.emotional_state, readings.workload, readings.resource_model];
  const at = drawn
    .flatMap((reading) => reading.at ?? [])
    .sort()
    .at(-1);
  return pointOf(at, Object.fromEntries(drawn.flatMap(({ values }) => Object.entries(values))));
}

export function extendTrail(trail: TrailPoint[], readings: Readings, now: number): TrailPoint[] {
  const present = presentPoints(readings);
  // Once a wrong clock is set back, its points in the future would keep all new points out.
  const kept = trail.filter(({ at }) => at <= now || at <= (present[0]?.at ?? Infinity));
  const last = kept.at(-1)?.at ?? -Infinity;
  return [...kept, ...present.filter(({ at }) => at - last >= TRAIL_STEP_MS)].slice(-TRAIL_LENGTH);
}

/** `now` is null for readings that have no time, which are then taken as current. */
export function concernOf(
  readings: Readings,
  earlier: TrailPoint[],
  now: number | null,
): Pick<Psychometrics, "concern" | "reason"> {
  const { workload, working_memory: memory, resource_model: resources } = readings;
  const isWithin = (span: number, at: number): boolean => now === null || now - at <= span;
  const current = ({ at, values }: Readings["workload"], field: string): number =>
    isWithin(CURRENT_MS, Date.parse(at ?? "")) ? (numberIn(values, field) ?? NaN) : NaN;
  const load = current(workload, "cognitive_load");
  const pressure = current(memory, "capacity_load");
  const reserve = current(resources, "cognitive_reserve");
  const peak = Math.max(
    ...earlier.flatMap((each) => (isWithin(HOUR, each.at) ? (each.reserve ?? []) : [])),
  );
  const overload = [
    load >= OVERLOAD && `Its cognitive load is ${load} of 100.`,
    pressure >= 0.8 && `Its context is ${Math.round(100 * pressure)}% full.`,
  ].filter(Boolean);
  // A spent budget takes all reserve away, and is already reported as a halt. The share that is
  // left is rounded, so it is also 0 shortly before the halt.
  const isHalted =
    current(resources, "self_regulatory_resource") === 0 &&
    readings.supervisory_control.values.halted !== false;
  const falling = !isHalted && reserve < LOW_RESERVE && peak - reserve >= RESERVE_DROP - 1e-9;
  const fall = falling ? [`Its reserve fell from ${peak} to ${reserve} within an hour.`] : [];
  if (overload.length === 0 && !falling) return { concern: null, reason: null };
  return {
    concern: overload.length > 0 ? "overloaded" : "losing reserve",
    reason: [...overload, ...fall].join(" "),
  };
}
