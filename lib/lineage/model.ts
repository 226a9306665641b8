import { z } from "zod";
import { text } from "@/lib/model/base";
import { Claim } from "@/lib/model/kinds/claims";
import { Decision } from "@/lib/model/kinds/decisions";
import { Flag } from "@/lib/model/kinds/flags";
import { Message } from "@/lib/model/kinds/messages";
import { Session } from "@/lib/model/kinds/sessions";
import { type MeshRecord, RecordRef } from "@/lib/model/record";

/** `stated` in the `derives_from` column, `inferred` from the prose, or `added` by a researcher. */
export const Basis = z.enum(["stated", "inferred", "added"]);
export type Basis = z.infer<typeof Basis>;

/** How a name in the prose was matched to a key. See `match.ts`. */
export const MatchRule = z.enum(["key", "phrase", "words", "initials", "overlap"]);
export type MatchRule = z.infer<typeof MatchRule>;

/** What a researcher says of a link between two decisions or of a tie to a message, by their ids. */
export const Review = z.object({
  childId: z.string().min(1).max(100),
  parentId: z.string().min(1).max(100),
  /** With `messages`, the parent is a message, and the review is of its tie to the decision. */
  parentKind: z.enum(["decisions", "messages"]).optional(),
  /** `withdraw` takes back whatever was said before. */
  action: z.enum(["confirm", "reject", "add", "withdraw"]),
  note: z.string().trim().max(2000).default(""),
});
export type Review = z.infer<typeof Review>;

/** Readers of the open tiers are told neither who reviewed nor why. */
export const SignedReview = Review.extend({ by: text, at: z.string() });
export type SignedReview = z.infer<typeof SignedReview>;

export const Edge = z.object({
  /** `child` and `parent` are decision keys, which are unique only within one agent. */
  child: z.string(),
  parent: z.string(),
  childId: z.string(),
  parentId: z.string(),
  basis: Basis,
  rule: MatchRule.nullable(),
  /** The words of the child's text that name the parent. */
  words: text,
  review: SignedReview.nullable(),
});
export type Edge = z.infer<typeof Edge>;

/** A name in `derives_from`, or after "Derives from", that could not be matched to exactly one other decision. */
export const Unresolved = z.object({
  child: z.string(),
  childId: z.string(),
  words: z.string(),
  why: z.enum(["unknown", "ambiguous", "itself"]),
  /** The keys that fit equally well. */
  candidates: z.array(z.string()),
  /** The transport sessions and session log entries that it names. */
  sessions: z.array(RecordRef.extend({ title: z.string() })),
});
export type Unresolved = z.infer<typeof Unresolved>;

export const Graph = z.object({
  nodes: z.array(Decision),
  edges: z.array(Edge),
  /** Links that a researcher rejected. Nothing is traced along them. */
  rejected: z.array(Edge),
  unresolved: z.array(Unresolved),
});
export type Graph = z.infer<typeof Graph>;

/** The first records of a list, and the length of the whole list. */
export interface Sample<R extends MeshRecord> {
  items: R[];
  total: number;
}

function sampleOf<R extends MeshRecord>(record: z.ZodType<R>): z.ZodType<Sample<R>> {
  return z.object({ items: z.array(record), total: z.number() });
}

export const Verification = z.object({
  messages: z.number(),
  claims: z.number(),
  verified: z.number(),
  openFlags: z.number(),
});
export type Verification = z.infer<typeof Verification>;

/** A "tie" links a decision to a message that is evidence for it, and says why. */
export const Tie = z.object({
  message: Message,
  /**
   * The decision cites its `file`, its `turn` or its whole `session`; its subject holds the
   * decision's `name`; it shares the decision's `wording`; it is the first `statement` of the
   * decision on the decision's own day; or a researcher `added` it.
   */
  basis: z.enum(["file", "turn", "session", "name", "wording", "statement", "added"]),
  strength: z.enum(["explicit", "strong", "moderate", "weak"]),
  /** The reference in the decision's text, or the phrases that the two share. */
  words: z.array(z.string()),
  /** False if the message may have come after the decision, as one of them has no time of day. */
  isEarlier: z.boolean(),
  review: SignedReview.nullable(),
});
export type Tie = z.infer<typeof Tie>;

export const Evidence = z.object({
  /** Every message that is evidence for the decision, the surest first. */
  ties: z.array(Tie),
  /** Weak ties. One counts only once a researcher confirms it. */
  suggested: z.array(Tie),
  /** Ties that a researcher rejected. They count nowhere. */
  rejected: z.array(Tie),
  /** Messages and log entries that it cites, but that were written after it. They count nowhere. */
  later: sampleOf(z.union([Message, Session])),
  /** The sessions that it cites whole, of which only the latest messages are tied. */
  shortened: z.array(z.string()),
  /** The messages of the explicit ties. */
  cited: sampleOf(Message),
  /** The messages of the other ties. */
  mentioning: sampleOf(Message),
  claims: sampleOf(Claim),
  openFlags: sampleOf(Flag),
  log: sampleOf(Session),
  verification: Verification,
});
export type Evidence = z.infer<typeof Evidence>;

/**
 * A decision's "footing" is the unverified claims that it rests on: those in the messages that are
 * evidence for it or for one of its ancestors.
 */
export const Footing = z.object({
  /** `through` is the id of the nearest decision that rests on the claim. */
  unverified: z.array(z.object({ claim: Claim, through: z.string() })),
  total: z.number(),
  messages: z.number(),
  /** How many ancestors were too distant to be examined. */
  unexamined: z.number(),
});
export type Footing = z.infer<typeof Footing>;

/**
 * Why one decision was made, and what depends on it. `ancestors` and `knockOn` (its dependents)
 * each hold one list of ids for each "order", which is the distance from the decision.
 */
export const Trace = z.object({
  id: z.string(),
  ancestors: z.array(z.array(z.string())),
  knockOn: z.array(z.array(z.string())),
  /** How many dependents are more distant than the last order in `knockOn`. */
  beyond: z.number(),
  /** The decision is among its own ancestors. */
  circular: z.boolean(),
  evidence: Evidence,
  /** The unverified claims that the decision rests on, directly or through its ancestors. */
  footing: Footing,
});
export type Trace = z.infer<typeof Trace>;

/** The answer of `/api/v1/lineage`. A key that several agents use has a trace for each. */
export const Lineage = Graph.extend({ traces: z.array(Trace) });
export type Lineage = z.infer<typeof Lineage>;

/** One row of `/api/v1/lineage/ranking`. */
export const DecisionRisk = z.object({
  decision: Decision,
  dependents: z.number(),
  verification: Verification,
  score: z.number(),
});
export type DecisionRisk = z.infer<typeof DecisionRisk>;
