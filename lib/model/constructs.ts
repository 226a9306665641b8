import { z } from "zod";
import { HOUR, spanInWords } from "@/lib/time/moment";
import { number, text } from "./base";

export const Input = z.enum([
  "unprocessed_messages",
  "total_messages",
  "handoffs_timing_out",
  "triggers_fired",
  "budget_spent",
  "budget_cutoff",
  "consecutive_blocks",
  "actions_last_hour",
  "errors_last_hour",
  "context_pressure",
  "tool_calls",
  "deliverables_completed",
  "session_duration_minutes",
  "previous_allostatic_load",
  "human_in_loop",
]);
export type Input = z.infer<typeof Input>;

/** In the order in which they are shown. */
export const Construct = z.enum([
  "supervisory_control",
  "emotional_state",
  "workload",
  "resource_model",
  "working_memory",
  "engagement",
  "flow",
  "personality",
]);
export type Construct = z.infer<typeof Construct>;

/** A construct's fields, under the mesh's own names. */
export const Block = z.record(z.string(), z.union([z.number(), z.string(), z.boolean(), z.null()]));
export type Block = z.infer<typeof Block>;

export const Reading = z.object({
  /** Null when the construct has no value, since a required input is missing. */
  basis: z.enum(["reported", "computed"]).nullable(),
  at: text,
  values: Block,
  /** For each input, the field that would change if that input were 0, and by how much. */
  moved: z.array(z.object({ input: Input, field: z.string(), by: number })),
  missing: z.array(Input),
});
export type Reading = z.infer<typeof Reading>;

/** Three of the ten levels of automation. */
export const LEVEL_NAMES = { inLoop: 5, autonomous: 7, halted: 10 } as const;

interface ConstructInfo {
  title: string;
  model: string;
  /** The field that is shown as the construct's summary. */
  headline: string;
  inputs: Input[];
  disclaimer: string;
}

const BUDGET: Input[] = ["budget_spent", "budget_cutoff"];
const STRAIN: Input[] = [
  "context_pressure",
  "tool_calls",
  "unprocessed_messages",
  "handoffs_timing_out",
  "actions_last_hour",
  "errors_last_hour",
  "consecutive_blocks",
];
const LOAD: Input[] = [...STRAIN, "triggers_fired", "deliverables_completed", "total_messages"];

export const CONSTRUCTS: Record<Construct, ConstructInfo> = {
  supervisory_control: {
    title: "Supervisory control",
    model: "Sheridan and Verplank",
    headline: "level_of_automation",
    inputs: ["human_in_loop", ...BUDGET],
    disclaimer: "It says how the agent is governed, not that anyone is watching it now.",
  },
  emotional_state: {
    title: "Affect",
    model: "PAD",
    headline: "affect_category",
    inputs: [...STRAIN, ...BUDGET],
    disclaimer: "It names a pattern in the agent's counters, not a feeling.",
  },
  workload: {
    title: "Workload",
    model: "NASA-TLX",
    headline: "cognitive_load",
    inputs: LOAD,
    disclaimer: "It weighs counts of work. It is no rating of effort, and none of quality.",
  },
  resource_model: {
    title: "Resources",
    model: "Reserve and allostatic load",
    headline: "cognitive_reserve",
    inputs: [...LOAD, ...BUDGET, "previous_allostatic_load"],
    disclaimer: "It estimates headroom. It is not tiredness, and predicts no failure.",
  },
  working_memory: {
    title: "Working memory",
    model: "Yerkes-Dodson",
    headline: "yerkes_dodson_zone",
    inputs: ["context_pressure"],
    disclaimer:
      "It is how full the context is. The curve is the model's, not measured performance.",
  },
  engagement: {
    title: "Engagement",
    model: "UWES",
    headline: "vigor",
    inputs: [...LOAD, ...BUDGET, "session_duration_minutes"],
    disclaimer: "It measures activity and its length, not motivation or burnout.",
  },
  flow: {
    title: "Flow",
    model: "Five conditions",
    headline: "score",
    inputs: [...LOAD, ...BUDGET],
    disclaimer: "It counts conditions that favour steady work, not an experience.",
  },
  personality: {
    title: "Personality",
    model: "Big Five",
    headline: "openness",
    inputs: [],
    disclaimer: "These are design parameters from the agent's card, not measurements.",
  },
};

export function perConstruct<T>(valueOf: (name: Construct) => T): Record<Construct, T> {
  return {
    supervisory_control: valueOf("supervisory_control"),
    emotional_state: valueOf("emotional_state"),
    workload: valueOf("workload"),
    resource_model: valueOf("resource_model"),
    working_memory: valueOf("working_memory"),
    engagement: valueOf("engagement"),
    flow: valueOf("flow"),
    personality: valueOf("personality"),
  };
}

export function numberIn(block: Block | undefined, field: string): number | null {
  const value = block?.[field];
  return typeof value === "number" ? value : null;
}

/** How old a reading is, such as "9 months old". Null if it is undated or under an hour old. */
export function ageOf({ at }: Reading, now: number): string | null {
  const age = now - Date.parse(at ?? "");
  return age >= HOUR ? `${spanInWords(age)} old` : null;
}

/** A reading in a word or two, or null without one. */
export function headlineOf(name: Construct, { basis, values }: Reading): string | null {
  const value = values[CONSTRUCTS[name].headline] ?? null;
  if (basis === null) return null;
  if (name === "personality") return "on its card";
  if (value === null) return "in part";
  if (name === "supervisory_control")
    return value === LEVEL_NAMES.halted ? "halted" : `level ${String(value)}`;
  if (name === "flow" && typeof value === "number") {
    // An agent can report its score on a scale of its own.
    const met =
      value >= 0 && value <= 1 ? Math.round(5 * value) : numberIn(values, "conditions_met");
    return met !== null && met >= 0 && met <= 5 ? `${met} of 5` : `score ${value}, off the scale`;
  }
  const noun = CONSTRUCTS[name].headline.replace("cognitive_", "");
  return typeof value === "number" ? `${noun} ${value}` : String(value);
}
