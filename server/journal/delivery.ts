import { z } from "zod";
import { isPeer, isReported } from "@/lib/agents/place";
import { EditedCall } from "@/lib/api/hook";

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
      /** `cutoff` is the cutoff to restore if a halt had replaced it, and otherwise null. */
      z.object({ action: z.literal("reset"), cutoff: z.number().nullable() }),
      z.object({ action: z.literal("cutoff"), cutoff: z.number() }),
      z.object({ action: z.literal("halt") }),
      /** Restores the figures from before a halt. A cutoff of 0 means unlimited. */
      z.object({ action: z.literal("release"), cutoff: z.number(), spent: z.number() }),
    ]),
    at: z.string(),
  }),
  /**
   * Sets `sleep_mode`, which stops meshd and agentd, if the agent's budget table has the column.
   */
  z.object({
    type: z.literal("sleep"),
    agentNames: z.array(z.string()),
    asleep: z.boolean(),
    /** Whether the index showed the agent as awake when the command was given. */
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
  /** Marks many flags as resolved or open, or many claims as verified or not. */
  z.object({
    type: z.literal("triage"),
    kind: z.enum(["flags", "claims"]),
    changes: z.array(
      z.object({
        done: z.boolean(),
        at: z.string().nullable(),
        note: z.string().nullable(),
        /** Each is a message's filename, and a digest of a flag's text or a claim's session and key. */
        rows: z.array(z.tuple([z.string(), z.string()])),
      }),
    ),
  }),
]);
export type DatabaseWrite = z.infer<typeof DatabaseWrite>;

/**
 * A message from `human` to an agent, delivered as a file, a database row and a wake file. The
 * journal stores this type of delivery under the name "letter".
 */
export const OperatorMessage = z.object({
  type: z.literal("letter"),
  agent: z.string(),
  folder: z.string(),
  /** Null for an agent that keeps only files. */
  database: z.string().nullable(),
  runDir: z.string(),
  /**
   * The NNN of `from-human-NNN.json`. Delivery takes a higher number if any session has that name.
   */
  number: z.number(),
  /**
   * The request file that the operator read, when it is on another host. The collector there checks
   * that the file is unchanged before it delivers the verdict.
   */
  answers: z.object({ path: z.string(), cid: z.string() }).optional(),
  /** The message type to send to a peer, if that must differ from the message's own type. */
  postedAs: z.string().optional(),
  /** The message is signed only at delivery, since its turn may have to be raised then. */
  message: z.looseObject({
    session_id: z.string(),
    turn: z.number(),
    timestamp: z.string(),
    message_type: z.string(),
    thread_id: z.string(),
    subject: z.string(),
    /** The id of the verdict or directive. A repeated delivery finds its own file by it. */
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
    /** The text to write in the pause files. Null removes the files. */
    content: z.string().nullable(),
    /**
     * The end time of an expired lease. If set, only files that still state that time are removed.
     */
    lease: z.string().optional(),
  }),
  /** A webhook's address can be a secret, so only its digest (`target`) and its host are stored. */
  z.object({ type: z.literal("webhook"), target: z.string(), host: z.string(), body: z.string() }),
]);
export type Delivery = z.infer<typeof Delivery>;

/** Whether a verdict's deliveries approve another input than that of the held tool call. */
export function hasEdit([sent]: Delivery[]): boolean {
  return sent?.type === "letter" && EditedCall.safeParse(sent.message.payload).success;
}

/** Where a delivery goes. */
export function describeTarget(delivery: Delivery): string {
  switch (delivery.type) {
    case "letter":
      if (isPeer(delivery.folder) || isReported(delivery.folder)) return delivery.folder;
      return `${delivery.folder}/transport/sessions/${delivery.message.session_id}`;
    case "write":
      return delivery.database;
    case "pause":
      return `${delivery.runDir}/${delivery.filenames[0] ?? ""}`;
    case "webhook":
      return delivery.host;
  }
}
