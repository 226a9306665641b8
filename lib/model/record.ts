import { z } from "zod";
import { Json, text } from "./base";
import { actionsKind } from "./kinds/actions";
import { agentsKind } from "./kinds/agents";
import { approvalsKind } from "./kinds/approvals";
import { auditKind } from "./kinds/audit";
import { budgetsKind } from "./kinds/budgets";
import { carryoverKind } from "./kinds/carryover";
import { claimsKind } from "./kinds/claims";
import { decisionsKind } from "./kinds/decisions";
import { deliveriesKind } from "./kinds/deliveries";
import { directivesKind } from "./kinds/directives";
import { disclosuresKind } from "./kinds/disclosures";
import { episodesKind } from "./kinds/episodes";
import { facetsKind } from "./kinds/facets";
import { flagsKind } from "./kinds/flags";
import { followUpsKind } from "./kinds/followups";
import { gatesKind } from "./kinds/gates";
import { generatorsKind } from "./kinds/generators";
import { incidentsKind } from "./kinds/incidents";
import { learningsKind } from "./kinds/learnings";
import { lessonsKind } from "./kinds/lessons";
import { memoriesKind } from "./kinds/memories";
import { messagesKind } from "./kinds/messages";
import { observationsKind } from "./kinds/observations";
import { pausesKind } from "./kinds/pauses";
import { pinsKind } from "./kinds/pins";
import { predictionsKind } from "./kinds/predictions";
import { problemsKind } from "./kinds/problems";
import { proposalsKind } from "./kinds/proposals";
import { psqKind } from "./kinds/psq";
import { psqScoresKind } from "./kinds/psq-scores";
import { psychometricsKind } from "./kinds/psychometrics";
import { roundsKind } from "./kinds/rounds";
import { rulesKind } from "./kinds/rules";
import { runsKind } from "./kinds/runs";
import { sensorsKind } from "./kinds/sensors";
import { sessionsKind } from "./kinds/sessions";
import { skippedKind } from "./kinds/skipped";
import { sourcesKind } from "./kinds/sources";
import { tasksKind } from "./kinds/tasks";
import { transportSessionsKind } from "./kinds/transport-sessions";
import { triggersKind } from "./kinds/triggers";

/** Every kind of record. To add one, write its file in `kinds/`, and list it here. */
export const KIND_DEFINITIONS = {
  agents: agentsKind,
  messages: messagesKind,
  claims: claimsKind,
  flags: flagsKind,
  "transport-sessions": transportSessionsKind,
  decisions: decisionsKind,
  triggers: triggersKind,
  memories: memoriesKind,
  facets: facetsKind,
  psq: psqKind,
  lessons: lessonsKind,
  predictions: predictionsKind,
  sessions: sessionsKind,
  carryover: carryoverKind,
  disclosures: disclosuresKind,
  generators: generatorsKind,
  budgets: budgetsKind,
  gates: gatesKind,
  actions: actionsKind,
  runs: runsKind,
  incidents: incidentsKind,
  observations: observationsKind,
  approvals: approvalsKind,
  directives: directivesKind,
  followups: followUpsKind,
  rounds: roundsKind,
  proposals: proposalsKind,
  psychometrics: psychometricsKind,
  sensors: sensorsKind,
  episodes: episodesKind,
  tasks: tasksKind,
  learnings: learningsKind,
  "psq-scores": psqScoresKind,
  rules: rulesKind,
  pins: pinsKind,
  pauses: pausesKind,
  deliveries: deliveriesKind,
  audit: auditKind,
  sources: sourcesKind,
  problems: problemsKind,
  skipped: skippedKind,
};

export type Kind = keyof typeof KIND_DEFINITIONS;
export type Records = { [K in Kind]: z.infer<(typeof KIND_DEFINITIONS)[K]["schema"]> };
export type RecordOf<K extends Kind> = Records[K];

export function isKind(name: string): name is Kind {
  return Object.hasOwn(KIND_DEFINITIONS, name);
}

export const KINDS: readonly Kind[] = Object.keys(KIND_DEFINITIONS).filter(isKind);
export const Kind = z.enum(KINDS);

export const MeshRecord = z.union(Object.values(KIND_DEFINITIONS).map(({ schema }) => schema));
export type MeshRecord = Records[Kind];

export const RecordRef = z.object({ kind: Kind, id: z.string() });
export type RecordRef = z.infer<typeof RecordRef>;

/** Records related to one record: the first few, and the list that holds them all. */
const LinkGroup = z.object({
  label: z.string(),
  kind: Kind,
  /** The query string of `/api/v1/{kind}` that lists them. */
  query: z.string(),
  total: z.number(),
  items: z.array(MeshRecord),
});
export type LinkGroup = z.infer<typeof LinkGroup>;

/** What is served with a single record beside its body. */
const RecordText = z.object({
  /** The text of a message's file. */
  file: text,
  /** The fields of that file that are not in the body, as they were written. */
  envelope: Json,
  /** The record has a masked secret, which an operator can reveal. */
  masked: z.boolean(),
  /** Some of the record is left out for its length. `/api/v1/{kind}/{id}/whole` has it all. */
  cut: z.boolean(),
});
export type RecordText = z.infer<typeof RecordText>;

export const Whole = RecordText.extend({ body: Json });
export type WholeRecord = MeshRecord & z.infer<typeof Whole>;

/** `whyNoBody` is the reason, for a message without a body. */
export const DetailFields = Whole.extend({ links: z.array(LinkGroup), whyNoBody: text });
/** The answer of `/api/v1/{kind}/{id}`. */
export type RecordDetail = MeshRecord & z.infer<typeof DetailFields>;
