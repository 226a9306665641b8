import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { countTag, numberTag, plainTag, tagIf } from "@/lib/model/tags";

export const EventType = z.enum([
  "PROPOSE",
  "COUNTER",
  "ACCEPT",
  "REJECT",
  "VERIFY",
  "COMMIT",
  "ESCALATE",
  "HUMAN_APPROVED",
  "CLARIFY",
]);

export const TraceEvent = z.object({
  type: EventType,
  actor: z.string(),
  at: z.string(),
  /** Milliseconds since 1970, with the fraction that `at` drops. */
  instant: z.number(),
  riskTier: number,
  /** The message that this event was made from. */
  messageId: text,
});
export type TraceEvent = z.infer<typeof TraceEvent>;

/** A proposal's risk tier is the highest among its events, or 0 if none states one. */
export function riskTierOf(events: Pick<TraceEvent, "riskTier">[]): number {
  return events.reduce((highest, { riskTier }) => Math.max(highest, riskTier ?? 0), 0);
}

export const Check = z.object({
  invariant: z.string(),
  result: z.enum(["pass", "fail", "n/a"]),
  reason: z.string(),
  /** The index, in the proposal's `events`, of the event that breaks the rule. */
  offending: number,
});
export type Check = z.infer<typeof Check>;

/**
 * One proposal's events, in order, checked against the invariants. `at` is the last event's time.
 */
export const Proposal = Base.extend({
  kind: z.literal("proposals"),
  key: z.string(),
  subject: text,
  /** `mesh`, or the name of a trace file. */
  source: z.string(),
  events: z.array(TraceEvent),
  checks: z.array(Check),
});
export type Proposal = z.infer<typeof Proposal>;

export const proposalsKind: KindDefinition<typeof Proposal> = {
  schema: Proposal,
  home: "/operations/invariants",
  about:
    "Each consensus round, request and traced proposal, checked against four rules of procedure.",
  fills:
    "This fills when agents vote or ask a human, or when Compositor is started with --trace FILE.",
  noun: ["proposal", "proposals"],
  title: (proposal) => proposal.subject ?? `Proposal ${proposal.key}`,
  columns: {
    ...fields({ text: ["source", "key"] }),
    failures: {
      type: "number",
      of: ({ checks }) => checks.filter(({ result }) => result === "fail").length,
    },
    results: {
      type: "list",
      of: ({ checks }) => checks.map(({ invariant, result }) => `${invariant} ${result}`),
    },
  },
  sort: "-failures",
  row: (proposal) => {
    const failed = proposal.checks.filter(({ result }) => result === "fail");
    return {
      detail: failed.map(({ reason }) => reason).join(" ") || null,
      tags: [
        ...failed.map(({ invariant }) => tagIf(true, `breaks rule ${invariant}`, "bad")),
        tagIf(failed.length === 0 && proposal.events.length > 0, "breaks no rule", "good"),
        plainTag(proposal.source),
        numberTag("risk level", riskTierOf(proposal.events) || null),
        countTag(proposal.events.length, "event"),
      ],
    };
  },
};
