import { type Block, type Construct, type Input, LEVEL_NAMES } from "@/lib/model/constructs";

/** An absent input means no data, and not 0. */
export type Metrics = Partial<Record<Input, number>>;

export const ZONES = [
  { name: "understimulated", from: 0, to: 0.15 },
  { name: "optimal", from: 0.15, to: 0.6 },
  { name: "pressured", from: 0.6, to: 0.8 },
  { name: "overwhelmed", from: 0.8, to: 1 },
] as const;

const atMost1 = (value: number): number => Math.min(1, value);
const atMost100 = (value: number): number => Math.min(100, value);
const signed = (value: number): number => Math.max(-1, atMost1(value));
export const rounded = (value: number, places = 2): number => Number(value.toFixed(places)) + 0;

function zoneOf(pressure: number): string {
  return ZONES.find(({ to }) => pressure < to)?.name ?? "overwhelmed";
}

function affectOf(valence: number, activation: number, control: number): string {
  if (valence > 0.3 && control > 0) {
    if (activation < 0) return "calm-satisfied";
    if (activation > 0.3) return "excited-triumphant";
  }
  if (valence > 0.3 && control < 0 && activation > 0) return "surprised-grateful";
  if (valence < -0.3 && control !== 0) {
    if (activation > 0.3) return control > 0 ? "frustrated" : "anxious-overwhelmed";
    if (activation < 0) return control > 0 ? "bored-understimulated" : "depleted";
  }
  return "neutral";
}

/**
 * The formulas of A2A-Psychology, with its one-letter names for the inputs. A field is null if an
 * input that it requires is missing. Any other missing input counts as 0.
 */
export function computeBlocks(metrics: Metrics): Record<Construct, Block> {
  const {
    unprocessed_messages: U = 0,
    total_messages: messages = 0,
    handoffs_timing_out: G = 0,
    triggers_fired: F = 0,
    budget_spent: spent = 0,
    budget_cutoff: cutoff = 0,
    consecutive_blocks: K = 0,
    actions_last_hour: A = 0,
    errors_last_hour: E = 0,
    context_pressure: C = 0,
    tool_calls: T = 0,
    deliverables_completed: D = 0,
    session_duration_minutes: M = 0,
    previous_allostatic_load: previous = 0,
  } = metrics;
  const has = (...inputs: Input[]): boolean => inputs.every((name) => name in metrics);
  const given = <V>(known: boolean, value: V): V | null => (known ? value : null);
  const backlog = has("unprocessed_messages");
  const context = has("context_pressure");
  const calls = has("tool_calls");
  const budget = has("budget_spent", "budget_cutoff");
  const problems = has("errors_last_hour") || has("consecutive_blocks");
  const sensed = context && calls;

  const B = cutoff > 0 ? Math.max(0, 1 - spent / cutoff) : 1;
  const valence = signed(1 - atMost1(U / 10) - atMost1(E / 3) - atMost1(G / 2));
  const activation = signed(
    (2 * (Math.max(atMost1(A / 10), atMost1(T / 50)) + C + atMost1(U / 5))) / 3 - 1,
  );
  const control = signed(2 * (B - atMost1(K / 3)) - 1);

  const demand = atMost100(5 * F + 3 * U + Math.min(50, T));
  const pressure = atMost100(100 * C + 20 * G);
  const efficacy = atMost100(15 * D + (messages > 0 ? 30 : 0) + Math.min(20, Math.floor(T / 3)));
  const effort = atMost100(Math.floor(1.2 * T) + 8 * A);
  const fatigue = atMost100(25 * E + 30 * K);
  const strain = atMost100(100 * C);
  const load = rounded(
    0.2 * (demand + efficacy) + 0.15 * (pressure + effort + fatigue + strain),
    1,
  );
  const reserve = rounded((1 - load / 100) * B * (1 - C));
  const vigor = atMost1(T / 80);
  const conditions = [
    D > 0 || T > 10,
    A > 0 || T > 5,
    C > 0.15 && C < 0.7,
    reserve > 0.4,
    vigor > 0.3,
  ].filter(Boolean).length;

  const inLoop = Boolean(metrics.human_in_loop);
  // Level 7 means autonomy under a budget, so an autonomous agent without one has no known level.
  const governed = budget || inLoop;
  const halted = budget && B === 0;
  const level = halted ? LEVEL_NAMES.halted : inLoop ? LEVEL_NAMES.inLoop : LEVEL_NAMES.autonomous;

  return {
    supervisory_control: {
      level_of_automation: given(governed, level),
      human_in_loop: given(governed, inLoop),
      halted: given(budget, halted),
    },
    emotional_state: {
      hedonic_valence: given(backlog, rounded(valence)),
      activation: given(sensed, rounded(activation)),
      perceived_control: given(budget, rounded(control)),
      affect_category: given(backlog && sensed && budget, affectOf(valence, activation, control)),
    },
    workload: {
      cognitive_demand: given(calls, demand),
      time_pressure: given(context, rounded(pressure, 1)),
      self_efficacy: given(calls, efficacy),
      mobilized_effort: given(calls, effort),
      regulatory_fatigue: given(problems, fatigue),
      computational_strain: given(context, rounded(strain, 1)),
      cognitive_load: given(sensed, load),
    },
    resource_model: {
      cognitive_reserve: given(sensed && budget, reserve),
      self_regulatory_resource: given(budget, rounded(B)),
      allostatic_load: given(
        problems,
        rounded(atMost1(0.9 * previous + Math.min(0.3, (E + K) / 10))),
      ),
    },
    working_memory: {
      capacity_load: given(context, rounded(C)),
      yerkes_dodson_zone: given(context, zoneOf(C)),
    },
    engagement: {
      vigor: given(calls, rounded(vigor)),
      dedication: given(has("session_duration_minutes"), rounded(atMost1(M / 180))),
      absorption: given(context, rounded(C)),
      burnout_risk: given(sensed && budget, rounded(Math.max(0, load / 100 - reserve))),
    },
    flow: {
      conditions_met: given(sensed && budget, conditions),
      in_flow: given(sensed && budget, conditions >= 4),
      score: given(sensed && budget, conditions / 5),
    },
    personality: {
      openness: null,
      conscientiousness: null,
      extraversion: null,
      agreeableness: null,
      neuroticism: null,
    },
  };
}
