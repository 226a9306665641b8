import { z } from "zod";
import { Link } from "@/lib/live/summary";
import { text } from "@/lib/model/base";
import { Kind } from "@/lib/model/record";

export const DEFAULT_RETENTION_DAYS = 90;

/** A span during which Compositor was watching the mesh. */
export const Watch = z.object({ began: z.string(), ended: z.string() });
export type Watch = z.infer<typeof Watch>;

/** The answer of `/api/v1/history`. */
export const Coverage = z.object({ retentionDays: z.number(), watches: z.array(Watch) });
export type Coverage = z.infer<typeof Coverage>;

/** What state a record was in. */
export const ObservedState = z.object({
  kind: Kind,
  id: z.string(),
  agent: text,
  title: z.string(),
  state: z.string(),
  /** When it came into that state. Null when it was already so when Compositor first looked. */
  since: text,
});
export type ObservedState = z.infer<typeof ObservedState>;

/** A change of state that Compositor saw happen. `was` is null for something new. */
export const Transition = ObservedState.omit({ since: true }).extend({
  seq: z.number(),
  at: z.string(),
  was: text,
});
export type Transition = z.infer<typeof Transition>;

/** The answer of `/api/v1/history/changes`, the newest first. */
export const Transitions = z.object({
  items: z.array(Transition),
  total: z.number(),
  nextCursor: text,
});
export type Transitions = z.infer<typeof Transitions>;

/** One part of a past picture, and how it is known. */
export type HistoryPart<T> =
  | { basis: "observed"; value: T }
  /** `untimed` records changed at an unknown time, so the truth may be higher by that many. */
  | { basis: "reconstructed"; value: T; untimed: number }
  | { basis: "none"; why: string };

export const TOTALS = ["backlog", "openFlags", "unverifiedClaims"] as const;
export type TotalName = (typeof TOTALS)[number];

function historyPartOf<T>(value: z.ZodType<T>): z.ZodType<HistoryPart<T>> {
  return z.union([
    z.object({ basis: z.literal("observed"), value }),
    z.object({ basis: z.literal("reconstructed"), value, untimed: z.number() }),
    z.object({ basis: z.literal("none"), why: z.string() }),
  ]);
}

const pastCount = historyPartOf(z.number());
const pastStates = historyPartOf(z.array(ObservedState));

/** The answer of `/api/v1/history/as-of`. */
export const AsOf = z.object({
  at: z.string(),
  /** The watch that the moment falls in. */
  watch: Watch.nullable(),
  backlog: pastCount,
  openFlags: pastCount,
  unverifiedClaims: pastCount,
  agents: pastStates,
  budgets: pastStates,
  pauses: pastStates,
  gates: pastStates,
  approvals: pastStates,
  /** These three always come from the records' own timestamps. */
  messages: pastCount,
  decisions: pastCount,
  links: z.array(Link),
});
export type AsOf = z.infer<typeof AsOf>;

/** The answer of `/api/v1/history/since`. */
export const Digest = z.object({
  at: z.string(),
  /** By the records' own timestamps. `query` filters the kind's list down to those counted. */
  dated: z.array(z.object({ label: z.string(), kind: Kind, query: z.string(), count: z.number() })),
  /** Null for those who may not see private tiers. */
  observed: z
    .object({
      watchedMs: z.number(),
      spanMs: z.number(),
      changes: z.array(z.object({ kind: Kind, count: z.number() })),
    })
    .nullable(),
});
export type Digest = z.infer<typeof Digest>;
