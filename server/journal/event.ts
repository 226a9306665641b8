import { z } from "zod";
import { NamingAction } from "@/lib/agents/naming";
import { ROLES } from "@/lib/api/access";
import { termsInWords, VERDICT_WORDS } from "@/lib/approvals/outcome";
import { IncidentChange, NotedIncident } from "@/lib/incidents/model";
import { Review } from "@/lib/lineage/model";
import { Attachment } from "@/lib/model/kinds/directives";
import { Monitor, monitorInWords, MonitorState, PinnedList } from "@/lib/model/kinds/pins";
import { RequestMatch, RuleAction, ruleTitleOf } from "@/lib/model/kinds/rules";
import { TRIAGE_WORDS, TriageAction, TriageMark } from "@/lib/model/triage";
import { Verdict } from "@/lib/model/verdict";
import { ChartedQuery } from "@/lib/sql/model";
import { counted } from "@/lib/text/words";
import { Delivery, hasEdit } from "./delivery";

const text = z.string();
const role = z.enum(ROLES);
/** The record's other ids, so that the command still applies as long as any copy of it exists. */
const otherIds = z.array(text).optional();
const deliveries = z.array(Delivery);

/** The flags or claims of a triage. `ids` starts with the current id, and `was` is the old state. */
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

const REVIEWS = {
  confirm: "Confirmed",
  reject: "Rejected",
  add: "Added",
  withdraw: "Withdrew the review of",
};

const INCIDENT_CHANGES = { open: "Opened", acknowledge: "Acknowledged", note: "Added a note to" };

function countedItems(items: z.infer<typeof triaged>): string {
  const flags = items.filter(({ kind }) => kind === "flags").length;
  const claims = items.length - flags;
  return [flags && counted(flags, "flag"), claims && counted(claims, "claim")]
    .filter(Boolean)
    .join(" and ");
}

type Describe<Schema> = (event: z.infer<Schema>) => string;

interface EventDraft<Schema> {
  /** Takes the wording of the event in the audit log, and returns the event's schema. */
  auditLine: (describeEvent: Describe<Schema>) => Schema & { describeEvent: Describe<Schema> };
}

function event<Action extends string, Shape extends z.ZodRawShape>(
  action: Action,
  shape: Shape,
): EventDraft<z.ZodObject<{ action: z.ZodLiteral<Action> } & Shape>> {
  const schema = z.object({ action: z.literal(action), ...shape });
  return { auditLine: (describeEvent) => Object.assign(schema, { describeEvent }) };
}

/**
 * Every event that the journal can hold. Events are stored data: add events and optional fields
 * freely, but never change or remove one.
 */
export const JournalEvent = z.discriminatedUnion("action", [
  event("key.created", { name: text, role, digest: text.nullable() }).auditLine(
    ({ role, name }) => `Created the ${role} key ${name}`,
  ),
  event("key.revoked", { name: text }).auditLine(({ name }) => `Revoked the key ${name}`),
  event("link.issued", { name: text, digest: text, expiresAt: text }).auditLine(
    ({ name }) => `Issued a sign-in link for ${name}`,
  ),
  event("session.opened", {
    name: text,
    digest: text,
    link: text.nullable(),
    expiresAt: text,
  }).auditLine(({ link }) => `Signed in with ${link === null ? "a key" : "a link"}`),
  event("session.closed", { digest: text }).auditLine(() => "Signed out"),
  /** A session from the identity provider, which needs no key. */
  event("person.signed-in", { name: text, role, digest: text, expiresAt: text }).auditLine(
    ({ role }) => `Signed in through the identity provider, with the ${role} role`,
  ),
  event("person.signed-out", { name: text }).auditLine(
    ({ name }) => `Ended the sessions of ${name}`,
  ),

  event("verdict.given", { ...verdict, deliveries }).auditLine(
    (given) =>
      `${termsInWords({ ...given, isEdited: hasEdit(given.deliveries) })}: ${given.subject}`,
  ),
  /** A batch, recorded whole or not at all. Each delivery's message names the verdict it carries. */
  event("verdicts.given", { verdicts: z.array(z.object(verdict)), deliveries }).auditLine(
    ({ verdicts }) =>
      `${VERDICT_WORDS[verdicts[0]?.verdict ?? "approve"]} ${counted(verdicts.length, "request")} at once`,
  ),
  /** The first of the two approvals that a rule requires. */
  event("approval.first-given", {
    about: text,
    cid: text,
    subject: text,
    agent: text.nullable(),
    conditions: z.array(text),
    input: z.record(text, z.json()).optional(),
  }).auditLine(({ subject }) => `Gave the first of two approvals: ${subject}`),
  event("directive.sent", {
    id: text,
    subject: text,
    body: text.nullable(),
    session: text,
    dueAt: text.nullable(),
    about: z.array(Attachment),
    deliveries,
  }).auditLine(({ subject }) => `Sent a directive: ${subject}`),
  /** Stops waiting for `agent` to answer the directive or verdict whose id is `key`. */
  event("followup.closed", { key: text, agent: text, subject: text, note: text }).auditLine(
    ({ agent, subject }) => `Stopped waiting for ${agent}: ${subject}`,
  ),
  event("breaker.set", {
    agent: text.nullable(),
    paused: z.boolean(),
    until: text.nullable(),
    reason: text.nullable(),
    /** Only a pause has these two, since it takes effect before it is recorded. */
    commandId: text.optional(),
    givenAt: text.optional(),
    /** The agent's other names that this applies to. Each keeps its pause after a split. */
    aliases: z.array(text).optional(),
    deliveries,
  }).auditLine(({ paused, agent }) => `${paused ? "Paused" : "Resumed"} ${agent ?? "the mesh"}`),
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
  }).auditLine(
    ({ change, agent, cutoff }) =>
      ({
        reset: `Reset the budget of ${agent}`,
        cutoff: `Set the cutoff of ${agent} to ${cutoff ?? "unlimited"}`,
        halt: `Halted ${agent} by its budget`,
        release: `Gave ${agent} its earlier budget back`,
      })[change],
  ),
  event("flag.resolved", { id: text, otherIds, text, note: text, deliveries }).auditLine(
    ({ text }) => `Resolved the flag: ${text}`,
  ),
  event("claim.verified", { id: text, otherIds, text, note: text, deliveries }).auditLine(
    ({ text }) => `Verified the claim: ${text}`,
  ),
  event("debt.triaged", {
    triage: TriageAction,
    note: text.nullable(),
    until: text.nullable(),
    duplicateOf: text.nullable(),
    items: triaged,
    deliveries,
  }).auditLine(({ items, triage }) => `Triage: ${countedItems(items)} ${TRIAGE_WORDS[triage]}`),
  /** Puts each item back as it was before the entry numbered `entry`. */
  event("triage.undone", { entry: z.number(), items: triaged, deliveries }).auditLine(
    ({ items, entry }) => `Undid the triage of ${countedItems(items)} in entry ${entry}`,
  ),
  event("agent.named", { change: NamingAction, agent: text, other: text.nullable() }).auditLine(
    ({ change, agent, other }) =>
      ({
        merge: `Merged ${agent} into ${other ?? ""}`,
        split: `Split ${other ?? ""} from ${agent}`,
        "keep-apart": `Kept ${agent} apart from ${other ?? ""}`,
        retire: `Retired ${agent}`,
        restore: `Restored ${agent}`,
      })[change],
  ),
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
  }).auditLine(
    (rule) =>
      `Added a rule for ${rule.agent ?? "every agent"}: ${ruleTitleOf({ ...rule, action: rule.effect })}`,
  ),
  event("rule.removed", { id: text, title: text }).auditLine(
    ({ title }) => `Removed a rule: ${title}`,
  ),
  event("run.instructed", { id: text, session: text, agent: text.nullable(), text }).auditLine(
    ({ agent, text }) => `Sent words into a run of ${agent ?? "an unknown agent"}: ${text}`,
  ),
  event("incident.noted", {
    incident: NotedIncident,
    change: IncidentChange,
    note: text.nullable(),
  }).auditLine(
    ({ change, incident }) => `${INCIDENT_CHANGES[change]} the incident: ${incident.title}`,
  ),
  event("pin.added", {
    id: text,
    name: text,
    sql: ChartedQuery.nullable(),
    list: PinnedList.nullable(),
  }).auditLine(({ name }) => `Pinned "${name}"`),
  event("pin.removed", { id: text, name: text }).auditLine(
    ({ name }) => `Removed the pin "${name}"`,
  ),
  event("monitor.set", { id: text, name: text, monitor: Monitor.nullable() }).auditLine(
    ({ monitor, name }) =>
      monitor
        ? `Set a monitor on "${name}": ${monitorInWords(monitor)}`
        : `Stopped monitoring "${name}"`,
  ),
  event("monitor.silenced", { id: text, name: text, until: text.nullable() }).auditLine(
    ({ until, name }) =>
      until
        ? `Silenced the monitor "${name}" until ${until}`
        : `Ended the silence of the monitor "${name}"`,
  ),
  /** `digest` is a hash of the result that the monitor saw. */
  event("monitor.changed", {
    id: text,
    name: text,
    state: MonitorState,
    detail: text,
    digest: text.nullable(),
    deliveries,
  }).auditLine(({ name, state, detail }) => `The monitor "${name}" is ${state}. ${detail}`),
  event("alert.raised", { incident: text, title: text, deliveries }).auditLine(
    ({ title }) => `Raised an alert: ${title}`,
  ),

  event("lineage.reviewed", {
    review: Review.shape.action,
    childId: text,
    parentId: text,
    parentKind: Review.shape.parentKind,
    agent: text.nullable(),
    child: text,
    parent: text,
    note: text,
  }).auditLine(({ parentKind, review, child, parent }) =>
    parentKind === "messages"
      ? `${REVIEWS[review]} the tie of ${child} to the message ${parent}`
      : `${REVIEWS[review]} the link from ${child} to its parent ${parent}`,
  ),
  event("query.saved", { name: text, query: ChartedQuery }).auditLine(
    ({ name }) => `Saved the query: ${name}`,
  ),
  event("query.removed", { name: text }).auditLine(
    ({ name }) => `Removed the saved query: ${name}`,
  ),
  event("secret.revealed", { kind: text, id: text }).auditLine(
    ({ kind, id }) => `Revealed the secrets in ${kind}/${id}`,
  ),

  event("delivery.done", { delivery: text, outcome: text }).auditLine(
    ({ delivery, outcome }) => `Delivered ${delivery}: ${outcome}`,
  ),
  event("delivery.failed", { delivery: text, error: text }).auditLine(
    ({ delivery, error }) => `Could not deliver ${delivery}: ${error}`,
  ),
  event("delivery.dropped", { delivery: text, reason: text }).auditLine(
    ({ delivery, reason }) => `Gave up delivering ${delivery}: ${reason}`,
  ),
  event("delivery.retried", { delivery: text }).auditLine(
    ({ delivery }) => `Sent ${delivery} again`,
  ),
]);
export type JournalEvent = z.infer<typeof JournalEvent>;

export type EventOf<Action extends JournalEvent["action"]> = Extract<
  JournalEvent,
  { action: Action }
>;

/** Each schema is stored under its own action, so it is only ever given its own kind of event. */
const SCHEMAS = new Map<string, { describeEvent(event: object): string }>(
  JournalEvent.options.map((schema) => [schema.shape.action.value, schema]),
);

/** An event as one line of the audit log. */
export function describeEvent(event: JournalEvent): string {
  return SCHEMAS.get(event.action)?.describeEvent(event) ?? event.action;
}

/** The actor that is recorded when Compositor acts by itself. No key can have this name. */
export const SYSTEM = "(compositor)";
