import { z } from "zod";
import { Agent } from "./agent";
import { Approval, AuditEntry, DeliveryRecord, Pause, Round } from "./approval";
import type { Json } from "./base";
import { Episode, Learning, PsqScore, Task } from "./companions";
import { Decision, Facet, Memory, PsqEntry, Trigger } from "./knowledge";
import { Action, Budget, Gate, Incident, Observation, Run } from "./operations";
import { Proposal } from "./proposal";
import { Psychometrics, Sensor } from "./psychometrics";
import { Problem, Skipped, Source } from "./source";
import { Claim, Flag, Message, TransportSession } from "./transport";
import { Carryover, Disclosure, Generator, Lesson, Prediction, Session } from "./wisdom";

export const MeshRecord = z.discriminatedUnion("kind", [
  Agent,
  Message,
  Claim,
  Flag,
  TransportSession,
  Decision,
  Trigger,
  Memory,
  Facet,
  PsqEntry,
  Lesson,
  Prediction,
  Session,
  Carryover,
  Disclosure,
  Generator,
  Budget,
  Gate,
  Action,
  Run,
  Incident,
  Observation,
  Approval,
  Round,
  Proposal,
  Psychometrics,
  Sensor,
  Episode,
  Task,
  Learning,
  PsqScore,
  Pause,
  DeliveryRecord,
  AuditEntry,
  Source,
  Problem,
  Skipped,
]);
export type MeshRecord = z.infer<typeof MeshRecord>;

export type Kind = MeshRecord["kind"];
export type Records = { [R in MeshRecord as R["kind"]]: R };
export type RecordOf<K extends Kind> = Records[K];

export interface RecordRef {
  kind: Kind;
  id: string;
}

/** Records related to one record: the first few, and the list that holds them all. */
export interface LinkGroup {
  label: string;
  kind: Kind;
  /** The query string of `/api/v1/{kind}` that lists them. */
  query: string;
  total: number;
  items: MeshRecord[];
}

/** What is served with a single record beside its body. */
export interface RecordText {
  /** The text of a message's file. */
  file: string | null;
  /** The fields of that file that are not in the body, as they were written. */
  envelope: Json;
  /** It holds a secret, which an operator can reveal. */
  masked: boolean;
  /** Some of it is left out for its length, and `/api/v1/{kind}/{id}/whole` has all. */
  cut: boolean;
}

export type WholeRecord = MeshRecord & RecordText & { body: Json };

/** The answer of `/api/v1/{kind}/{id}`. */
export type RecordDetail = WholeRecord & { links: LinkGroup[] };
