import { z } from "zod";
import { Asking } from "./approval";
import { Base, flag, HiddenText, moment, number, text } from "./base";

/** `agent` is the sender. The body is served with the single record, not in lists. */
export const Message = Base.extend({
  kind: z.literal("messages"),
  session: z.string(),
  filename: z.string(),
  /** The names of all its copies, `filename` included. */
  filenames: z.array(z.string()),
  from: z.string(),
  /** Agents, `human`, or `all` for a broadcast. Empty when the message names nobody. */
  to: z.array(z.string()),
  fromAsWritten: text,
  toAsWritten: z.array(z.string()),
  type: text,
  subject: text,
  /** The opening words of the body. */
  excerpt: text,
  turn: z.union([z.number(), z.string()]).nullable(),
  thread: z.string(),
  parentThread: text,
  /** The filenames that `in_response_to` names. */
  inResponseTo: z.array(z.string()),
  urgency: text,
  setl: number,
  ackRequired: flag,
  expiresAt: moment,
  taskState: text,
  actionGate: z.object({ status: text, condition: text, note: text }).nullable(),
  /** Null while the message is only a file, with no row in any database. */
  processed: flag,
  processedAt: moment,
  /** The agents in whose databases it is unprocessed. */
  unprocessedBy: z.array(z.string()),
  /** The SHA-256 of the file's canonical JSON, or the row's `message_cid` without a file. */
  cid: text,
  /** Whether a stated content id matches the file. False is "unverified", not "tampered with". */
  cidVerified: flag,
  /** How it asks for a human, if it does. */
  asks: Asking.nullable(),
  /** Those of an escalation. */
  severity: text,
  category: text,
  /** Its part in a consensus: it opens a round, votes (as written), or overrides one. */
  consensus: z
    .object({ tier: text, round: number, vote: text, opens: z.boolean(), overrides: z.boolean() })
    .nullable(),
  /** Whether this Compositor signed it. Null unless it claims to be from `human`. */
  signature: z.enum(["valid", "invalid", "unsigned"]).nullable(),
  /** The verdict that it carries, when its signature is valid. */
  verdictId: text,
  /** How it hides text from a person, anywhere in its file or its row. */
  hiddenText: z.array(HiddenText),
  claimCount: z.number(),
  flagCount: z.number(),
  /** Its id as release 0.1.0 makes it. This decides the order of messages with one time and turn. */
  legacyId: z.string(),
});
export type Message = z.infer<typeof Message>;

/** `agent` and `at` come from the claim's message. */
export const Claim = Base.extend({
  kind: z.literal("claims"),
  key: z.string(),
  text,
  confidence: number,
  basis: text,
  /** A database records that it was checked. Unverified is not false. */
  verified: z.boolean(),
  /** The sender's own word, in the message, that it was independently verified. */
  senderSaysVerified: flag,
  verifiedAt: moment,
  note: text,
  messageId: text,
  session: text,
});
export type Claim = z.infer<typeof Claim>;

/** `agent`, `at` and `session` come from the flag's message, and are null when it is unattributed. */
export const Flag = Base.extend({
  kind: z.literal("flags"),
  text: z.string(),
  /** The bare filename that the flag was recorded under. */
  source: text,
  resolved: z.boolean(),
  resolvedAt: moment,
  note: text,
  messageId: text,
  session: text,
});
export type Flag = z.infer<typeof Flag>;

export const Thread = z.object({ id: z.string(), parent: text, messages: z.number() });
export type Thread = z.infer<typeof Thread>;

/** A folder of `transport/sessions`. `at` is its latest message. */
export const TransportSession = Base.extend({
  kind: z.literal("transport-sessions"),
  name: z.string(),
  status: text,
  purpose: text,
  participants: z.array(z.string()),
  threads: z.array(Thread),
  messages: z.number(),
  unprocessed: z.number(),
  openFlags: z.number(),
});
export type TransportSession = z.infer<typeof TransportSession>;
