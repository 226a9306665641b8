import { z } from "zod";
import type { Decision } from "@/lib/model/knowledge";
import type { MeshRecord, RecordRef } from "@/lib/model/record";
import type { Claim, Flag, Message } from "@/lib/model/transport";
import type { Session } from "@/lib/model/wisdom";

/** `stated` in the `derives_from` column, `inferred` from the prose, or `added` by a researcher. */
export type Basis = "stated" | "inferred" | "added";

/** How a name in the prose was matched to a key. See `match.ts`. */
export type Rule = "key" | "phrase" | "words" | "initials" | "overlap";

/** What a researcher says of the link between two decisions, by their ids. */
export const Review = z.object({
  childId: z.string().min(1).max(100),
  parentId: z.string().min(1).max(100),
  /** `withdraw` takes back whatever was said before. */
  action: z.enum(["confirm", "reject", "add", "withdraw"]),
  note: z.string().trim().max(2000).default(""),
});
export type Review = z.infer<typeof Review>;

/** Readers of the open tiers are told neither who reviewed nor why. */
export type SignedReview = Review & { by: string | null; at: string };

export interface Edge {
  /** Keys, which are unique within one agent only. */
  child: string;
  parent: string;
  childId: string;
  parentId: string;
  basis: Basis;
  rule: Rule | null;
  /** The words of the child's text that name the parent. */
  words: string | null;
  review: SignedReview | null;
}

/** A name after "Derives from" that is no other decision's. */
export interface Unresolved {
  child: string;
  childId: string;
  words: string;
  why: "unknown" | "ambiguous" | "itself";
  /** The keys that fit equally well. */
  candidates: string[];
  /** The transport sessions and session log entries that it names. */
  sessions: (RecordRef & { title: string })[];
}

export interface Graph {
  nodes: Decision[];
  edges: Edge[];
  /** Links that a researcher rejected. Nothing is traced along them. */
  rejected: Edge[];
  unresolved: Unresolved[];
}

/** The first few records, and how many there are. */
export interface Sample<R extends MeshRecord> {
  items: R[];
  total: number;
}

export interface Verification {
  messages: number;
  claims: number;
  verified: number;
  openFlags: number;
}

export interface Evidence {
  /** Messages that the decision cites by file, session or turn. */
  cited: Sample<Message>;
  /** Other messages in which its key stands as a phrase. */
  mentioning: Sample<Message>;
  claims: Sample<Claim>;
  openFlags: Sample<Flag>;
  log: Sample<Session>;
  verification: Verification;
}

/** The unverified claims in the messages that are tied to a decision, or to one of its ancestors. */
export interface Footing {
  /** The first of `total`. `through` is the id of the nearest decision that rests on the claim. */
  unverified: { claim: Claim; through: string }[];
  total: number;
  messages: number;
  /** Ancestors too far back to have been looked at. */
  unexamined: number;
}

/** Why one decision was made, and what rests on it. Each order is a list of ids. */
export interface Trace {
  id: string;
  ancestors: string[][];
  knockOn: string[][];
  /** Dependents past the last order that is shown. */
  beyond: number;
  /** It is among its own ancestors. */
  circular: boolean;
  evidence: Evidence;
  footing: Footing;
}

/** The answer of `/api/v1/lineage`. A key that several agents use has a trace for each. */
export interface Lineage extends Graph {
  traces: Trace[];
}

/** One row of `/api/v1/lineage/ranking`. */
export interface Exposure {
  decision: Decision;
  dependents: number;
  verification: Verification;
  score: number;
}
