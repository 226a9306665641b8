import { z } from "zod";
import { number, text } from "@/lib/model/base";
import { Agent } from "@/lib/model/kinds/agents";
import { Severity } from "@/lib/model/kinds/approvals";
import { Incident } from "@/lib/model/kinds/incidents";
import { Pause } from "@/lib/model/kinds/pauses";
import { Progress } from "@/lib/model/kinds/sources";
import { Kind, RecordRef } from "@/lib/model/record";

/** Something that needs an operator. */
export const AttentionItem = z.object({
  /** Stays the same while one problem lasts. */
  id: z.string(),
  severity: Severity,
  title: z.string(),
  detail: z.string(),
  agent: text,
  /** When the problem began, if that is known. */
  at: text,
  deadline: text,
  target: RecordRef,
});
export type AttentionItem = z.infer<typeof AttentionItem>;

/** Messages from one party to another. Besides agents, a party can be `human` or `all`. */
export const Link = z.object({
  from: z.string(),
  to: z.string(),
  messages: z.number(),
  lastAt: text,
});
export type Link = z.infer<typeof Link>;

export const Range = z.enum(["day", "week", "all"]);
export type Range = z.infer<typeof Range>;

/** A quantity over time. A bucket runs from its `at` for `stepMs`, and empty ones are present. */
export const Series = z.object({
  stepMs: z.number(),
  buckets: z.array(
    z.object({ at: z.string(), total: z.number(), byAgent: z.record(z.string(), z.number()) }),
  ),
  /** Records that have no time, and so are in no bucket. */
  undated: z.number(),
  /** Records of the range that have only a date, and so are in no bucket shorter than a day. */
  dateOnly: z.number().optional(),
  /** In the range of all time, the operator's messages that came after the mesh's last. */
  later: z.number().optional(),
});
export type Series = z.infer<typeof Series>;

export const Ranges = z.object({
  day: Series,
  week: Series,
  all: Series,
  /** The span from `at.from` or `since` to `at.below` or `before`, where a query gives any. */
  chosen: Series.optional(),
});
export type Ranges = z.infer<typeof Ranges>;

/** A band of a histogram. `query` filters the kind's list down to the band's records. */
export const Band = z.object({ label: z.string(), query: z.string(), count: z.number() });
export type Band = z.infer<typeof Band>;

/** The name under which debt is filed when its message cannot be found. */
export const UNATTRIBUTED = "unattributed";

/** The name under which the debt of sessions too many to list is summed. */
export const OTHER_SESSIONS = "all other sessions";

/** Epistemic debt: the open flags. `bySession`, `byAgent` and `byAge` each add up to `open`. */
export const Debt = z.object({
  open: z.number(),
  resolved: z.number(),
  bySession: z.array(z.object({ session: z.string(), open: z.number() })),
  byAgent: z.array(z.object({ agent: z.string(), open: z.number() })),
  byAge: z.array(Band),
  /** These two counts are shown beside the open flags, and are not included in `open`. */
  unverifiedClaims: z.number(),
  flaggedSessions: z.number(),
});
export type Debt = z.infer<typeof Debt>;

/** A pattern type, and whether it has been seen often enough to become a rule. */
export const LessonPattern = z.object({
  patternType: z.string(),
  lessons: z.number(),
  graduated: z.number(),
  /** How often the lessons that have not graduated were seen, by their `recurrence`. */
  seen: z.number(),
  promotable: z.boolean(),
});
export type LessonPattern = z.infer<typeof LessonPattern>;

/** Everything that panels show besides lists. What changes in it is pushed as a patch. */
export const Summary = z.object({
  /** `ready` once every source has been read once. */
  mesh: z.object({
    demo: z.boolean(),
    ready: z.boolean(),
    version: z.string(),
    readOnly: z.boolean(),
    /** The agents' time zone, in which a date without a time is a whole day. */
    timezone: z.string(),
    /** Why the index is not being kept up to date, if so. */
    stalled: text,
  }),
  /**
   * The time, to the hour, at which charts end and from which ages are counted. It is the present
   * or, once the mesh has been silent for a day (`historic`), the time of its last message or run.
   */
  horizon: z.object({ at: z.string(), historic: z.boolean() }),
  /** The progress of the sources that are being read for the first time. Null if none is. */
  progress: Progress.nullable(),
  counts: z.partialRecord(Kind, z.number()),
  agents: z.array(Agent),
  /** Worst first. */
  attention: z.array(AttentionItem),
  /** For each agent, its latest incident that goes on or ended within a week of the horizon. */
  incidents: z.array(Incident),
  pendingApprovals: z.number(),
  pauses: z.array(Pause),
  links: z.array(Link),
  /** Messages, by sender. */
  traffic: Ranges,
  setl: z.array(Band),
  debt: Debt,
  /** Claims by stated confidence. `count` includes `verified`. */
  confidence: z.array(Band.extend({ verified: z.number() })),
  /** Memories by the time since they were last confirmed. */
  staleness: z.array(Band),
  /** Records by facet, the commonest first. */
  facets: z.array(z.object({ facet: z.string(), count: z.number() })),
  promotion: z.array(LessonPattern),
  predictions: z.array(z.object({ domain: text, outcome: text, count: z.number() })),
  actions: z.array(z.object({ evaluatorTier: number, evaluatorResult: text, count: z.number() })),
  /** The cost of the model runs that started. */
  cost: Ranges,
  runs: z.array(z.object({ agent: text, runs: z.number(), failed: z.number(), cost: number })),
});
export type Summary = z.infer<typeof Summary>;
