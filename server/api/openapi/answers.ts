import { z } from "zod";
import { type Caller, type KeyInfo, ROLES } from "@/lib/api/access";
import type { Verification } from "@/lib/api/audit";
import { type BreakerState, Host, type Plan } from "@/lib/api/commands";
import type { Coverage, Digest, Transitions } from "@/lib/history/model";
import { type Edge, Review, type SignedReview } from "@/lib/lineage/model";
import type { Page } from "@/lib/list/query";
import type { Debt, Series } from "@/lib/live/summary";
import { Agent } from "@/lib/model/agent";
import { Pause } from "@/lib/model/approval";
import { Json, text } from "@/lib/model/base";
import { Decision } from "@/lib/model/knowledge";
import { Gate } from "@/lib/model/operations";
import { MeshRecord } from "@/lib/model/record";
import { KINDS } from "@/lib/records/catalogue";
import type { Found } from "@/lib/search/model";
import type { SqlResult, SqlTable } from "@/lib/sql/model";

/** Answers that the code knows by interfaces. The compiler holds each schema to its interface. */

const [string, number, boolean] = [z.string(), z.number(), z.boolean()];
const strings = z.array(string);
const kind = z.enum(KINDS);

export function listOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item> }> {
  return z.object({ items: z.array(item) });
}

export function pageOf(item: z.ZodType): z.ZodType<Page<unknown>> {
  return listOf(item).extend({
    total: number,
    totalIsExact: boolean,
    nextCursor: text,
    position: string,
  });
}

/** What one of the console's own panels draws. Its members follow that panel, and are left open. */
export const ForPanels = z.looseObject({});

export const ProblemDetails = z.looseObject({
  type: string,
  title: string,
  status: number,
  detail: string,
});

export const Whole = z.object({
  body: Json,
  file: text.describe("The text of a message's file."),
  envelope: Json.describe("The fields of that file that are not in the body."),
  masked: z.boolean().describe("It holds a secret, which an operator can reveal."),
  cut: z.boolean().describe("Some of it is left out for its length."),
});

export const Detail = Whole.extend({
  links: z.array(
    z.object({ label: string, kind, query: string, total: number, items: z.array(MeshRecord) }),
  ),
});

export const Receipt = z.object({
  failure: text.describe("Why the command, which is recorded, has not been delivered yet."),
});

export const DebtAnswer = z.object({
  open: number,
  resolved: number,
  bySession: z.array(z.object({ session: string, open: number })),
  byAgent: z.array(z.object({ agent: string, open: number })),
  byAge: z.array(z.object({ label: string, query: string, count: number })),
  unverifiedClaims: number,
  flaggedSessions: number,
}) satisfies z.ZodType<Debt>;

const series = z.object({
  stepMs: number,
  buckets: z.array(z.object({ at: string, total: number, byAgent: z.record(string, number) })),
  undated: number,
}) satisfies z.ZodType<Series>;
export const Ranges = z.object({ day: series, week: series, all: series });

export const Snapshot = z.object({
  position: string,
  revision: string,
  summary: z.looseObject({
    agents: z.array(Agent),
    pendingApprovals: number,
    pauses: z.array(Pause),
    debt: DebtAnswer,
    traffic: Ranges,
  }),
});

export const ReviewAnswer = Review.extend({
  by: text,
  at: string,
}) satisfies z.ZodType<SignedReview>;

const edge = z.object({
  ...{ child: string, parent: string, childId: string, parentId: string, words: text },
  basis: z.enum(["stated", "inferred", "added"]),
  rule: z.enum(["key", "phrase", "words", "initials", "overlap"]).nullable(),
  review: ReviewAnswer.nullable(),
}) satisfies z.ZodType<Edge>;
export const Lineage = z.object({
  nodes: z.array(Decision),
  edges: z.array(edge),
  rejected: z.array(edge),
  unresolved: z.array(ForPanels),
  traces: z.array(ForPanels),
});

const marked = z.object({ text: string, marks: z.array(z.tuple([number, number])) });
export const SearchAnswer = z.object({
  items: z.array(z.object({ record: MeshRecord, title: marked, snippet: marked.nullable() })),
  ...{ total: number, totalIsExact: boolean, ranked: number, nextCursor: text, notes: strings },
  kinds: z.array(z.object({ kind, count: number, query: string })),
}) satisfies z.ZodType<Found>;

export const SqlAnswer = z.object({
  columns: strings,
  rows: z.array(z.array(z.union([string, number, z.null(), z.object({ base64: string })]))),
  ...{ truncated: boolean, notice: text, elapsedMs: number },
}) satisfies z.ZodType<SqlResult>;

export const Table = z.object({
  name: string,
  columns: z.array(z.object({ name: string, type: string })),
}) satisfies z.ZodType<SqlTable>;

export const Breaker = z.object({
  ...{ paused: boolean, agent: text, until: text, effect: string },
  pauses: z.array(Pause),
  hosts: z.array(Host),
  unrecorded: text,
  failing: z.array(z.object({ agent: text, error: string })),
  leftAsleep: z.array(string),
}) satisfies z.ZodType<BreakerState>;

export const PlanAnswer = z.object({
  letters: z.array(
    z.object({ agent: string, file: string, message: Json, database: text, wakeFile: text }),
  ),
  releases: z.array(Gate),
  warnings: z.array(string),
  obstacle: text,
}) satisfies z.ZodType<Plan>;

export const CallerAnswer = z.object({
  ...{ name: text, role: z.enum(ROLES).nullable(), csrf: text },
  audience: z.enum(["full", "open"]),
  withoutKey: z.enum(["full", "open"]).nullable(),
}) satisfies z.ZodType<Caller>;

export const Key = z.object({
  ...{ name: string, role: z.enum(ROLES), createdAt: string, createdBy: string },
}) satisfies z.ZodType<KeyInfo>;

export const ChainCheck = z.object({
  ...{ intact: boolean, entries: number, head: string, fault: text },
}) satisfies z.ZodType<Verification>;

export const CoverageAnswer = z.object({
  retentionDays: number,
  watches: z.array(z.object({ began: string, ended: string })),
}) satisfies z.ZodType<Coverage>;

export const TransitionsAnswer = listOf(
  z.object({
    seq: number,
    at: string,
    kind,
    id: string,
    agent: text,
    title: string,
    was: text,
    state: string,
  }),
).extend({ total: number, nextCursor: text }) satisfies z.ZodType<Transitions>;

export const DigestAnswer = z.object({
  at: string,
  dated: z.array(z.object({ label: string, kind, query: string, count: number })),
  observed: z
    .object({
      watchedMs: number,
      spanMs: number,
      changes: z.array(z.object({ kind, count: number })),
    })
    .nullable(),
}) satisfies z.ZodType<Digest>;
