import { z } from "zod";
import { flag, moment, number, text, Tier } from "@/lib/model/base";
import { schemaOf } from "@/lib/model/catalogue";
import { AgentCard, Runtime, Schedule } from "@/lib/model/kinds/agents";
import { Claim } from "@/lib/model/kinds/claims";
import { Message } from "@/lib/model/kinds/messages";
import { isKind, type Kind } from "@/lib/model/record";
import { RunSlice } from "@/lib/runs/slice";
import { isObject } from "@/server/platform/fields";
import { parseJson } from "@/server/platform/json-file";
import type { Fact, Statement } from "@/server/sources/batch";

/** The kinds that only the journal or the index may create, and that a collector may not send. */
const RESERVED = new Set<Kind>([
  "agents",
  "messages",
  "transport-sessions",
  "approvals",
  "rounds",
  "directives",
  "followups",
  "audit",
  "deliveries",
  "rules",
  "pins",
]);

const texts = z.array(z.string());
/** Sources read a confidence or a SETL outside this range as unknown. */
const fraction = z.number().min(0).max(1).nullable();

const Envelope = Message.pick({
  session: true,
  filename: true,
  fromAsWritten: true,
  toAsWritten: true,
  type: true,
  subject: true,
  turn: true,
  parentThread: true,
  urgency: true,
  ackRequired: true,
  expiresAt: true,
  taskState: true,
  caveats: true,
}).extend({ at: moment, thread: text, setl: fraction, statedCid: text });

const StatedClaim = Claim.pick({
  key: true,
  text: true,
  basis: true,
  verified: true,
  senderSaysVerified: true,
  verifiedAt: true,
  note: true,
  caveats: true,
}).extend({ confidence: fraction });

function isJson(written: string): boolean {
  try {
    parseJson(written);
    return true;
  } catch {
    return false;
  }
}

const MessageFile = Message.pick({
  inResponseTo: true,
  actionGate: true,
  severity: true,
  category: true,
  consensus: true,
  signature: true,
  verdictId: true,
}).extend({
  ...Envelope.shape,
  body: z.json(),
  text: z.string().refine(isJson).optional(),
  isAttachment: z.boolean().optional(),
  claims: z.array(StatedClaim),
  flags: texts,
  cids: z.tuple([z.string()], z.string()),
});

function statement<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

type FromAgents = Exclude<
  Statement,
  {
    type:
      | "record"
      | "verdict"
      | "sent"
      | "closure"
      | "naming"
      | "incident-note"
      | "restart"
      | "trail"
      | "overlay"
      | "hook"
      | "telemetry";
  }
>;

const FromAgents = z.discriminatedUnion("type", [
  statement("message-row", {
    envelope: Envelope,
    processed: flag,
    processedAt: moment,
    facets: texts,
  }),
  statement("message-file", { file: MessageFile }),
  statement("claim-row", {
    session: z.string(),
    filename: z.string(),
    claim: StatedClaim,
    facets: texts,
  }),
  statement("flag-row", {
    source: z.string(),
    text: z.string(),
    resolved: z.boolean(),
    resolvedAt: moment,
    facets: texts,
    caveats: texts.optional(),
  }),
  statement("manifest", { session: z.string(), status: text, purpose: text }),
  statement("run-slice", { slice: RunSlice }),
  statement("identity", { host: text }),
  statement("card", { card: AgentCard }),
  statement("peer", {
    peer: z.object({
      name: z.string(),
      aliases: texts,
      role: text,
      description: text,
      autonomous: flag,
    }),
  }),
  statement("report", {
    report: z.object({
      name: z.string(),
      at: moment,
      host: text,
      autonomous: flag,
      caveats: texts,
      schedule: Schedule.nullable(),
      backlog: number,
      schemaVersion: number,
      runtime: Runtime.nullish(),
      complaint: text.optional(),
    }),
  }),
]) satisfies z.ZodType<FromAgents>;

const Keyed = z.object({
  key: z.string(),
  writtenKey: z.string().optional(),
  tier: Tier.optional(),
});

/**
 * Whether a collector may send this fact. The index trusts its facts, so a malformed one would stop
 * every replica. The caller keeps the original rather than zod's output, since facts are stored and
 * compared as they were sent.
 */
export function isValidFact(fact: unknown): fact is Fact {
  if (!isObject(fact) || !Keyed.safeParse(fact).success) return false;
  if (fact.type !== "record") return FromAgents.safeParse(fact).success;
  if (!isObject(fact.draft) || typeof fact.rank !== "number") return false;
  const { kind } = fact.draft;
  if (typeof kind !== "string" || !isKind(kind) || RESERVED.has(kind)) return false;
  const addedByIndex = { id: "", tier: "private", origins: [] };
  const record = schemaOf(kind).safeParse({ ...fact.draft, ...addedByIndex }).data;
  if (!record) return false;
  if ("confidence" in record && !fraction.safeParse(record.confidence).success) return false;
  return record.kind !== "sources" || record.type !== "collector";
}
