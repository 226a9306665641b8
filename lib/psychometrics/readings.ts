import {
  type Block,
  type Construct,
  CONSTRUCTS,
  Input,
  numberIn,
  perConstruct,
  type Reading,
} from "@/lib/model/constructs";
import type { Psychometrics } from "@/lib/model/kinds/psychometrics";
import { computeBlocks, type Metrics, rounded } from "./formulas";

export type Inputs = Psychometrics["inputs"];
export type Readings = Psychometrics["readings"];
export type Reported = Partial<Record<string, { at: string | null; values: Block }>>;

/** The inputs that change by the minute. A reading is dated by the older of the two. */
const SENSED: Input[] = ["context_pressure", "tool_calls"];

/** Uses the blocks that the agent reports, and computes the rest as far as the inputs allow. */
export function readingsOf(inputs: Inputs, reported: Reported): Readings {
  const metrics: Metrics = {};
  for (const name of Input.options) if (inputs[name]) metrics[name] = inputs[name].value;
  const blocks = computeBlocks(metrics);
  const without = Input.options
    // A cutoff of 0 is unlimited, so zeroing it would only repeat the effect of `budget_spent`.
    .filter((input) => metrics[input] && input !== "budget_cutoff")
    .map((input) => ({ input, blocks: computeBlocks({ ...metrics, [input]: 0 }) }));

  return perConstruct((name): Reading => {
    const values = blocks[name];
    const report = reported[name];
    if (report) {
      const fields = Object.keys(values).map(
        (field) => [field, report.values[field] ?? null] as const,
      );
      const stated = { ...report.values, ...Object.fromEntries(fields) };
      return { basis: "reported", at: report.at, values: stated, moved: [], missing: [] };
    }
    const { headline, inputs: own } = CONSTRUCTS[name];
    const moved = without.flatMap(({ input, blocks: other }) => {
      const effect = effectOn(name, values, other[name]);
      return effect ? { input, ...effect } : [];
    });
    const missing = own.filter((input) => !inputs[input]);
    if (values[headline] === null) return { basis: null, at: null, values, moved, missing };
    const times = (names: Input[]): string[] =>
      names.flatMap((each) => inputs[each]?.at ?? []).sort();
    const at = times(own.filter((input) => SENSED.includes(input)))[0] ?? times(own).at(-1) ?? null;
    return { basis: "computed", at, values, moved, missing };
  });
}

/** How one input changes a construct: the headline field's change, or else the largest change. */
function effectOn(
  name: Construct,
  values: Block,
  without: Block,
): { field: string; by: number | null } | undefined {
  const changes = Object.keys(values)
    .filter((field) => values[field] !== without[field])
    .map((field) => {
      const now = numberIn(values, field);
      const then = numberIn(without, field);
      return { field, by: now === null || then === null ? null : rounded(now - then) };
    })
    .sort((a, b) => Math.abs(b.by ?? 0) - Math.abs(a.by ?? 0));
  return changes.find(({ field, by }) => field === CONSTRUCTS[name].headline && by) ?? changes[0];
}

export function contradictionsIn(readings: Readings): string[] {
  const read = (name: Construct, field: string): number =>
    numberIn(readings[name].values, field) ?? NaN;
  const valence = read("emotional_state", "hedonic_valence");
  const reserve = read("resource_model", "cognitive_reserve");
  const allostatic = read("resource_model", "allostatic_load");
  const burnout = read("engagement", "burnout_risk");
  const flow = read("flow", "score");
  const overwhelmed = readings.working_memory.values.yerkes_dodson_zone === "overwhelmed";
  return [
    valence > 0.8 &&
      reserve < 0.2 &&
      `Valence is high (${valence}), yet reserve is nearly gone (${reserve}).`,
    allostatic < 0.1 &&
      burnout > 0.6 &&
      `Burnout risk is high (${burnout}), yet allostatic load is low (${allostatic}).`,
    overwhelmed && flow > 0.5 && `Working memory is overwhelmed, yet the flow score is ${flow}.`,
  ].filter((found) => typeof found === "string");
}
