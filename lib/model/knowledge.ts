import { z } from "zod";
import { Base, number, text } from "./base";

export const Decision = Base.extend({
  kind: z.literal("decisions"),
  key: z.string(),
  text,
  evidence: text,
  confidence: number,
  /** The key of the parent in the `derives_from` column. */
  derivesFrom: text,
});
export type Decision = z.infer<typeof Decision>;

/** `at` is when it last fired. */
export const Trigger = Base.extend({
  kind: z.literal("triggers"),
  key: z.string(),
  description: text,
  fireCount: number,
  relevance: number,
  decayRate: number,
});
export type Trigger = z.infer<typeof Trigger>;

/** `at` is when it was last confirmed. */
export const Memory = Base.extend({
  kind: z.literal("memories"),
  topic: text,
  key: z.string(),
  value: text,
  status: text,
  accessCount: number,
});
export type Memory = z.infer<typeof Memory>;

/** A term of an agent's facet vocabulary. `key` is `type:value`, as in a record's `facets`. */
export const Facet = Base.extend({
  kind: z.literal("facets"),
  key: z.string(),
  type: text,
  value: text,
  source: text,
  description: text,
});
export type Facet = z.infer<typeof Facet>;

/** One line of the status of the psychological safety scorer. `at` is when it was last confirmed. */
export const PsqEntry = Base.extend({
  kind: z.literal("psq"),
  key: z.string(),
  value: text,
  marker: text,
  modelVersion: text,
  calibration: text,
});
export type PsqEntry = z.infer<typeof PsqEntry>;
