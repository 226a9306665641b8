import { z } from "zod";
import { Claim } from "@/lib/model/kinds/claims";
import { Decision } from "@/lib/model/kinds/decisions";
import { Flag } from "@/lib/model/kinds/flags";
import { TriageAction } from "@/lib/model/triage";
import { optionalTime, optionalWords, Receipt } from "./commands";

export const MOST_TRIAGED = 10_000;

export type FlagOrClaim = Flag | Claim;

const id = z.string().min(1).max(100);

export const TriageBody = z.object({
  kind: z
    .enum(["flags", "claims", "flag", "claim", "both"])
    .describe("`flags`, `claims`, or `both` if each id may be of either kind."),
  ids: z.array(id).min(1).max(MOST_TRIAGED),
  action: TriageAction,
  note: optionalWords,
  until: optionalTime.describe("When a snooze ends. The default is a week from now."),
  duplicateOf: id.nullish().describe("The flag or claim that duplicates repeat."),
});
export type TriageBody = z.infer<typeof TriageBody>;

export const Triaged = Receipt.extend({
  entry: z.number().describe("The journal entry, by which it can be undone."),
  changed: z.number(),
  unchanged: z.number().describe("How many were left as they are, since it did not apply to them."),
});
export type Triaged = z.infer<typeof Triaged>;

/** Which part of the debt a queue shows. `stale` is the part of `open` that is old and unused. */
export const QueuePart = z.enum(["open", "stale", "snoozed", "handed", "closed"]);
export type QueuePart = z.infer<typeof QueuePart>;

/** A flag or a claim, with its repeats. */
export const QueueItem = z.object({
  record: z.union([Flag, Claim]),
  ids: z.array(z.string()),
  weight: z.number(),
  reasons: z.array(z.string()),
});
export type QueueItem = z.infer<typeof QueueItem>;

export const TriageQueue = z.object({
  /** The items with the most weight, of `total` in all. */
  items: z.array(QueueItem),
  total: z.number(),
  /** How many flags and claims those items stand for. */
  records: z.number(),
  /** Their ids in order of weight, up to `MOST_TRIAGED`. */
  ids: z.array(z.string()),
  /** What was left out of the ranking, since there is too much of it. */
  notes: z.array(z.string()),
});
export type TriageQueue = z.infer<typeof TriageQueue>;

/** A decision that rests on refuted claims, through its own evidence or an ancestor's. */
export const Undermined = z.object({
  decision: Decision,
  claims: z.array(Claim),
  direct: z.boolean(),
});
export type Undermined = z.infer<typeof Undermined>;
