import { z } from "zod";
import { TOTALS } from "@/lib/list/moments";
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

/** The state that a record was in at a past moment. */
export const ObservedState = z.object({
  kind: Kind,
  id: z.string(),
  agent: text,
  title: z.string(),
  state: z.string(),
  /** When the record entered that state. Null if that was before Compositor first saw it. */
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

/** One part of the mesh's state at a past moment, with how it is known (`basis`). */
export type HistoryPart<T> =
  | { basis: "observed"; value: T }
  /**
   * The truth may be higher by the `untimed` records, which changed at an unknown time, and by the
   * `sameDay` ones, which have that day's date and no time.
   */
  | { basis: "reconstructed"; value: T; untimed: number; sameDay: number }
  | { basis: "none"; why: string };

function historyPartOf<T>(value: z.ZodType<T>): z.ZodType<HistoryPart<T>> {
  return z.union([
    z.object({ basis: z.literal("observed"), value }),
    z.object({
      basis: z.literal("reconstructed"),
      value,
      untimed: z.number(),
      sameDay: z.number(),
    }),
    z.object({ basis: z.literal("none"), why: z.string() }),
  ]);
}

const pastCount = historyPartOf(z.number());
const pastStates = historyPartOf(z.array(ObservedState));

export const PastFigure = z.enum(["messages", ...TOTALS, "decisions"]);
export type PastFigure = z.infer<typeof PastFigure>;

/** The answer of `/api/v1/history/as-of`. */
export const AsOf = z.object({
  at: z.string(),
  /** The span of watching that includes the moment. Null if Compositor was not watching. */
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
  /**
   * The list behind each figure. Its `total` is the reconstructed figure, and differs from an
   * observed one if records have since been deleted or do not say when they changed.
   */
  lists: z.record(PastFigure, z.object({ kind: Kind, query: z.string(), total: z.number() })),
});
export type AsOf = z.infer<typeof AsOf>;

/** The answer of `/api/v1/history/since`. */
export const Digest = z.object({
  at: z.string(),
  /** Counts by the records' own timestamps. `query` lists the records that were counted. */
  dated: z.array(z.object({ label: z.string(), kind: Kind, query: z.string(), count: z.number() })),
  /** What Compositor saw change. Null for a caller who may not see private tiers. */
  observed: z
    .object({
      watchedMs: z.number(),
      spanMs: z.number(),
      changes: z.array(z.object({ kind: Kind, count: z.number() })),
    })
    .nullable(),
});
export type Digest = z.infer<typeof Digest>;
