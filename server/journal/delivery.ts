import { z } from "zod";

const Value = z.union([z.string(), z.number(), z.null()]);

/** One short transaction on an agent's database. Each is safe to run twice. */
export const DatabaseWrite = z.discriminatedUnion("type", [
  /** Inserts a message's row, unless its session and filename already have one. */
  z.object({ type: z.literal("message"), values: z.record(z.string(), Value) }),
  z.object({
    type: z.literal("budget"),
    table: z.string(),
    /** The names that the agent's row may be under. */
    agentNames: z.array(z.string()),
    form: z.enum(["spent", "remaining"]),
    change: z.discriminatedUnion("action", [
      /** `cutoff` is the one to go back to, when a halt had replaced it. */
      z.object({ action: z.literal("reset"), cutoff: z.number().nullable() }),
      z.object({ action: z.literal("cutoff"), cutoff: z.number() }),
      z.object({ action: z.literal("halt") }),
      /** Goes back to the figures from before a halt. A cutoff of 0 is unlimited. */
      z.object({ action: z.literal("release"), cutoff: z.number(), spent: z.number() }),
    ]),
    at: z.string(),
  }),
  /** Sets `sleep_mode`, which stops meshd and agentd, where the agent's budget has it. */
  z.object({
    type: z.literal("sleep"),
    agentNames: z.array(z.string()),
    asleep: z.boolean(),
    /** What the index said before the write. */
    wasAwake: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("flag"),
    sources: z.array(z.string()),
    text: z.string(),
    at: z.string(),
  }),
  z.object({
    type: z.literal("claim"),
    session: z.string(),
    filenames: z.array(z.string()),
    key: z.string(),
    note: z.string(),
    at: z.string(),
  }),
]);
export type DatabaseWrite = z.infer<typeof DatabaseWrite>;

/** A message from `human`: a file, its row, and a wake file. */
export const OperatorMessage = z.object({
  type: z.literal("letter"),
  agent: z.string(),
  folder: z.string(),
  /** Null for an agent that keeps only files. */
  database: z.string().nullable(),
  runDir: z.string(),
  /** The NNN of `from-human-NNN.json`. It rises if any session has that name at delivery. */
  number: z.number(),
  /** The request as it was read, for a host whose files cannot be looked at from here. */
  answers: z.object({ path: z.string(), cid: z.string() }).optional(),
  /** The type that a peer is told, where that must differ from the message's own. */
  postedAs: z.string().optional(),
  /** Signed when it is written, since its turn may have to rise too. */
  message: z.looseObject({
    session_id: z.string(),
    turn: z.number(),
    timestamp: z.string(),
    message_type: z.string(),
    thread_id: z.string(),
    subject: z.string(),
    verdict_id: z.string(),
  }),
});
export type OperatorMessage = z.infer<typeof OperatorMessage>;

/** Something to be done outside the journal, once an entry has recorded it. */
export const Delivery = z.discriminatedUnion("type", [
  OperatorMessage,
  z.object({
    type: z.literal("write"),
    agent: z.string().nullable(),
    database: z.string(),
    write: DatabaseWrite,
  }),
  z.object({
    type: z.literal("pause"),
    agent: z.string().nullable(),
    runDir: z.string(),
    filenames: z.array(z.string()),
    /** What the pause file is to hold. Null removes it. */
    content: z.string().nullable(),
    /** Removes only the files of the lease that ended then. */
    lease: z.string().optional(),
  }),
  /** A webhook's address can be a secret, so only its digest and its host are kept. */
  z.object({ type: z.literal("webhook"), target: z.string(), host: z.string(), body: z.string() }),
]);
export type Delivery = z.infer<typeof Delivery>;
