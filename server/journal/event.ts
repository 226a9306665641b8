import { z } from "zod";
import { NamingAction } from "@/lib/agents/naming";
import { ROLES } from "@/lib/api/access";
import { IncidentChange, NotedIncident } from "@/lib/incidents/model";
import { Review } from "@/lib/lineage/model";
import { Attachment } from "@/lib/model/kinds/directives";
import { Monitor, MonitorState, PinnedList } from "@/lib/model/kinds/pins";
import { RequestMatch, RuleAction } from "@/lib/model/kinds/rules";
import { TriageAction, TriageMark } from "@/lib/model/triage";
import { Verdict } from "@/lib/model/verdict";
import { ChartedQuery } from "@/lib/sql/model";
import { Delivery } from "./delivery";

const text = z.string();
const role = z.enum(ROLES);
/** The record's other ids, so that the command still applies as long as any copy of it exists. */
const otherIds = z.array(text).optional();
const deliveries = z.array(Delivery);

/** Flags or claims. Each has its ids, the present one first, and its earlier state if it had one. */
const triaged = z.array(
  z.object({
    kind: z.enum(["flags", "claims"]),
    ids: z.array(text),
    was: TriageMark.extend({ note: text.nullable() }).optional(),
  }),
);

const verdict = {
  verdictId: text,
  /** The id of the approval, or of the consensus round that is overridden. */
  about: text,
  cid: text,
  session: text,
  /** The names of the request's copies. */
  filenames: z.array(text),
  subject: text,
  verdict: Verdict,
  reason: text.nullable(),
  conditions: z.array(text).optional(),
  until: text.nullable(),
  /** The operator who approved first, where a rule required two. */
  firstBy: text.optional(),
  wording: text.optional(),
  /**
   * The zone in which times without a zone were read. The request's content id can depend on it.
   */
  timezone: text.optional(),
  /** The content keys of the repeats of the request that the verdict also decides. */
  covers: z.array(text).optional(),
  /** For a verdict on halts: the time of the last halt that it covers. */
  through: text.nullable(),
  agent: text.nullable(),
};

function event<Action extends string, Shape extends z.ZodRawShape>(
  action: Action,
  shape: Shape,
): z.ZodObject<{ action: z.ZodLiteral<Action> } & Shape> {
  return z.object({ action: z.literal(action), ...shape });
}

/**
 * Every event that the journal can hold. Events are stored data: add events and optional fields
 * freely, but never change or remove one.
 */
export const JournalEvent = z.discriminatedUnion("action", [
  event("key.created", { name: text, role, digest: text.nullable() }),
  event("key.revoked", { name: text }),
  event("link.issued", { name: text, digest: text, expiresAt: text }),
  event("session.opened", { name: text, digest: text, link: text.nullable(), expiresAt: text }),
  event("session.closed", { digest: text }),
  /** A session from the identity provider, which needs no key. */
  event("person.signed-in", { name: text, role, digest: text, expiresAt: text }),
  event("person.signed-out", { name: text }),

  event("verdict.given", { ...verdict, deliveries }),
  /** A batch, recorded whole or not at all. Each delivery's message names the verdict it carries. */
  event("verdicts.given", { verdicts: z.array(z.object(verdict)), deliveries }),
  /** The first of the two approvals that a rule requires. */
  event("approval.first-given", {
    about: text,
    cid: text,
    subject: text,
    agent: text.nullable(),
    conditions: z.array(text),
    input: z.record(text, z.json()).optional(),
  }),
  event("directive.sent", {
    id: text,
    subject: text,
    body: text.nullable(),
    session: text,
    dueAt: text.nullable(),
    about: z.array(Attachment),
    deliveries,
  }),
  /** `key` is the id of the directive or verdict that `agent` is no longer waited on for. */
  event("followup.closed", { key: text, agent: text, subject: text, note: text }),
  event("breaker.set", {
    agent: text.nullable(),
    paused: z.boolean(),
    until: text.nullable(),
    reason: text.nullable(),
    /**
     * Only for a pause, which takes effect before it is recorded: its id, and when it was given.
     */
    commandId: text.optional(),
    givenAt: text.optional(),
    deliveries,
  }),
  event("budget.changed", {
    budgetId: text,
    agent: text,
    change: z.enum(["reset", "cutoff", "halt", "release"]),
    /** A null cutoff is unlimited. */
    cutoff: z.number().nullable(),
    before: z.object({
      spent: z.number(),
      cutoff: z.number().nullable(),
      lastAudit: text.nullable(),
    }),
    deliveries,
  }),
  event("flag.resolved", { id: text, otherIds, text, note: text, deliveries }),
  event("claim.verified", { id: text, otherIds, text, note: text, deliveries }),
  event("debt.triaged", {
    triage: TriageAction,
    note: text.nullable(),
    until: text.nullable(),
    duplicateOf: text.nullable(),
    items: triaged,
    deliveries,
  }),
  /** Puts each item back as it was before the entry numbered `entry`. */
  event("triage.undone", { entry: z.number(), items: triaged, deliveries }),
  event("agent.named", { change: NamingAction, agent: text, other: text.nullable() }),
  event("rule.added", {
    id: text,
    tool: text.nullable(),
    request: RequestMatch.nullish(),
    twoOperators: z.boolean().optional(),
    pattern: text.nullable(),
    agent: text.nullable(),
    effect: RuleAction,
    until: text.nullable(),
    overrides: text.nullable(),
    dailyUsd: z.number().nullable(),
  }),
  event("rule.removed", { id: text, title: text }),
  event("run.instructed", { id: text, session: text, agent: text.nullable(), text }),
  event("incident.noted", {
    incident: NotedIncident,
    change: IncidentChange,
    note: text.nullable(),
  }),
  event("pin.added", {
    id: text,
    name: text,
    sql: ChartedQuery.nullable(),
    list: PinnedList.nullable(),
  }),
  event("pin.removed", { id: text, name: text }),
  event("monitor.set", { id: text, name: text, monitor: Monitor.nullable() }),
  event("monitor.silenced", { id: text, name: text, until: text.nullable() }),
  /** `digest` stands for the result that the monitor saw. */
  event("monitor.changed", {
    id: text,
    name: text,
    state: MonitorState,
    detail: text,
    digest: text.nullable(),
    deliveries,
  }),
  event("alert.raised", { incident: text, title: text, deliveries }),

  event("lineage.reviewed", {
    review: Review.shape.action,
    childId: text,
    parentId: text,
    parentKind: Review.shape.parentKind,
    agent: text.nullable(),
    child: text,
    parent: text,
    note: text,
  }),
  event("query.saved", { name: text, query: ChartedQuery }),
  event("secret.revealed", { kind: text, id: text }),
  event("query.removed", { name: text }),

  event("delivery.done", { delivery: text, outcome: text }),
  event("delivery.failed", { delivery: text, error: text }),
  event("delivery.dropped", { delivery: text, reason: text }),
  event("delivery.retried", { delivery: text }),
]);
export type JournalEvent = z.infer<typeof JournalEvent>;

export type EventOf<Action extends JournalEvent["action"]> = Extract<
  JournalEvent,
  { action: Action }
>;

/** The actor that is recorded when Compositor acts by itself. No key can have this name. */
export const SYSTEM = "(compositor)";
