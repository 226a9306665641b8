import type { Link } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";

export const DEFAULT_RETENTION_DAYS = 90;

/** A span during which Compositor was watching the mesh. */
export interface Watch {
  began: string;
  ended: string;
}

/** The answer of `/api/v1/history`. */
export interface Coverage {
  retentionDays: number;
  watches: Watch[];
}

/** What state a record was in. */
export interface Reading {
  kind: Kind;
  id: string;
  agent: string | null;
  title: string;
  state: string;
  /** When it came into that state. Null when it was already so when Compositor first looked. */
  since: string | null;
}

/** A change of state that Compositor saw happen. `was` is null for something new. */
export interface Transition extends Omit<Reading, "since"> {
  seq: number;
  at: string;
  was: string | null;
}

/** The answer of `/api/v1/history/changes`, the newest first. */
export interface Transitions {
  items: Transition[];
  total: number;
  nextCursor: string | null;
}

/** One part of a past picture, and how it is known. */
export type Part<T> =
  | { basis: "observed"; value: T }
  /** `untimed` records changed at an unknown time, so the truth may be higher by that many. */
  | { basis: "reconstructed"; value: T; untimed: number }
  | { basis: "none"; why: string };

export const TOTALS = ["backlog", "openFlags", "unverifiedClaims"] as const;
export type Total = (typeof TOTALS)[number];

/** The answer of `/api/v1/history/as-of`. */
export interface AsOf extends Record<Total, Part<number>> {
  at: string;
  /** The watch that the moment falls in. */
  watch: Watch | null;
  agents: Part<Reading[]>;
  budgets: Part<Reading[]>;
  pauses: Part<Reading[]>;
  gates: Part<Reading[]>;
  approvals: Part<Reading[]>;
  /** These three always come from the records' own timestamps. */
  messages: Part<number>;
  decisions: Part<number>;
  links: Link[];
}

/** The answer of `/api/v1/history/since`. */
export interface Digest {
  at: string;
  /** By the records' own timestamps. `query` filters the kind's list down to those counted. */
  dated: { label: string; kind: Kind; query: string; count: number }[];
  /** Null for those who may not see private tiers. */
  observed: { watchedMs: number; spanMs: number; changes: { kind: Kind; count: number }[] } | null;
}
