import type { Agent } from "@/lib/model/agent";
import type { Pause } from "@/lib/model/approval";
import type { Kind, RecordRef } from "@/lib/model/record";
import type { Progress } from "@/lib/model/source";

/** Something that needs an operator. */
export interface AttentionItem {
  /** Names the incident: the same trouble keeps it, and its return gets another. */
  id: string;
  severity: "critical" | "warning" | "info";
  title: string;
  detail: string;
  agent: string | null;
  /** Since when, or until when for a deadline. */
  at: string | null;
  deadline: string | null;
  target: RecordRef;
}

/** Messages from one party to another. Besides agents, a party can be `human` or `all`. */
export interface Link {
  from: string;
  to: string;
  messages: number;
  lastAt: string | null;
}

export type Range = "day" | "week" | "all";

/** A quantity over time. A bucket runs from its `at` for `stepMs`, and empty ones are present. */
export interface Series {
  stepMs: number;
  buckets: { at: string; total: number; byAgent: Record<string, number> }[];
  /** Records that have no time, and so are in no bucket. */
  undated: number;
}

/** A band of a histogram. `query` filters the kind's list down to the band's records. */
export interface Band {
  label: string;
  query: string;
  count: number;
}

/** The name under which debt is filed when its message cannot be found. */
export const UNATTRIBUTED = "unattributed";

/** The name under which the debt of sessions too many to list is summed. */
export const OTHER_SESSIONS = "all other sessions";

/** `bySession`, `byAgent` and `byAge` each add up to `open`. */
export interface Debt {
  open: number;
  resolved: number;
  bySession: { session: string; open: number }[];
  byAgent: { agent: string; open: number }[];
  byAge: Band[];
  /** These two stand beside the open flags, and are no part of `open`. */
  unverifiedClaims: number;
  flaggedSessions: number;
}

/** A pattern type, and whether it has been seen often enough to become a rule. */
export interface Pattern {
  patternType: string;
  lessons: number;
  graduated: number;
  promotable: boolean;
}

/** Everything that panels show besides lists. What changes in it is pushed as a patch. */
export interface Summary {
  /** `ready` once every source has been read once. */
  mesh: {
    demo: boolean;
    ready: boolean;
    version: string;
    readOnly: boolean;
    /** Why the index is not being kept up to date, if so. */
    stalled: string | null;
  };
  /**
   * The moment that ranges end at and ages are counted from, to the hour: the present, or, once
   * the mesh has been silent for a day, its last message (`historic`).
   */
  horizon: { at: string; historic: boolean };
  /** Of the sources that are being read for the first time. Null once all are. */
  progress: Progress | null;
  counts: Partial<Record<Kind, number>>;
  agents: Agent[];
  /** Worst first. */
  attention: AttentionItem[];
  pendingApprovals: number;
  pauses: Pause[];
  links: Link[];
  /** Messages, by sender. */
  traffic: Record<Range, Series>;
  setl: Band[];
  debt: Debt;
  /** Claims by stated confidence. `count` includes `verified`. */
  confidence: (Band & { verified: number })[];
  /** Memories by the time since they were last confirmed. */
  staleness: Band[];
  /** Records by facet, the commonest first. */
  facets: { facet: string; count: number }[];
  promotion: Pattern[];
  predictions: { domain: string | null; outcome: string | null; count: number }[];
  actions: { evaluatorTier: number | null; evaluatorResult: string | null; count: number }[];
  /** The cost of model runs. */
  cost: Record<Range, Series>;
  runs: { agent: string | null; runs: number; failed: number; cost: number | null }[];
}
