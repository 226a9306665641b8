import { z } from "zod";

export const PSQ_DIMENSIONS = [
  "threat_exposure",
  "hostility_index",
  "authority_dynamics",
  "energy_dissipation",
  "regulatory_capacity",
  "resilience_baseline",
  "trust_conditions",
  "cooling_capacity",
  "defensive_architecture",
  "contractual_clarity",
];

export const PSQ_TOP = 10;
export const LONGEST_PSQ_TEXT = 20_000;

export const ScoringBody = z.union(
  [z.object({ text: z.string().trim().min(1) }), z.object({ messageId: z.string() })],
  "Give a text, or a messageId.",
);
export type ScoringBody = z.infer<typeof ScoringBody>;
