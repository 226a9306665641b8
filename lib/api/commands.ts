import { z } from "zod";
import { Json, text } from "@/lib/model/base";
import { Approval } from "@/lib/model/kinds/approvals";
import { Gate } from "@/lib/model/kinds/gates";
import { Pause } from "@/lib/model/kinds/pauses";
import { Verdict } from "@/lib/model/verdict";
import { LONGEST } from "@/lib/text/cut";
import { GivenTime } from "@/lib/time/moment";

const words = z.string().trim().max(10_000);
export const optionalWords = words.nullish().transform((text) => text || null);
export const optionalTime = GivenTime.nullish().transform((time) => time ?? null);

export const DecisionBody = z.object({
  verdict: Verdict,
  /** The text of a reply, or the reason for a verdict. A reply and a denial require it. */
  reason: optionalWords,
  cid: z.string().min(1).max(LONGEST.line),
  /** When a deferred request returns to the inbox. The default is an hour from now. */
  until: optionalTime,
  conditions: z
    .union([words, z.array(words).max(20)])
    .nullish()
    .transform((given) =>
      [given ?? []]
        .flat()
        .flatMap((each) => each.split("\n"))
        .map((line) => line.trim())
        .filter(Boolean),
    )
    .describe(
      "What an approval depends on: a list, or text with one to a line. The agent must acknowledge them.",
    ),
  /** For approving a held tool call: the input that is to run in place of the agent's. */
  input: z.record(z.string(), Json).optional(),
});
export type DecisionBody = z.infer<typeof DecisionBody>;

export const OverrideBody = DecisionBody.extend({ verdict: z.enum(["approve", "deny"]) });

export const MOST_IN_BATCH = 100;
/** A longer list of gates is given whole only once in a batch. */
export const MOST_REPEATED_GATES = 10;

export const BatchBody = DecisionBody.pick({ reason: true, conditions: true }).extend({
  verdict: z.enum(["approve", "deny"]),
  items: z
    .array(DecisionBody.pick({ cid: true }).extend({ id: z.string() }))
    .min(1)
    .max(MOST_IN_BATCH),
});
export type BatchBody = z.infer<typeof BatchBody>;

export const BreakerBody = z.object({
  paused: z.boolean(),
  /** The agent to pause or resume. Without one, the command is for the whole mesh. */
  agent: z
    .string()
    .min(1)
    .max(LONGEST.name)
    .nullish()
    .transform((agent) => agent ?? null),
  /** The pause lifts by itself after this long. */
  leaseMinutes: z.number().positive().max(525_600).nullish(),
  reason: optionalWords,
});
export type BreakerBody = z.infer<typeof BreakerBody>;

/** A machine with a collector, as `/api/v1/hosts` lists it. */
export const Host = z.object({
  name: z.string(),
  runDir: z.string(),
  reachable: z.boolean(),
  /** When the host connected or, if it is unreachable, when it was last heard from. */
  since: z.iso.datetime().nullable(),
  agents: z.number(),
  /** Whether the mesh's pause file exists on the host, according to its latest report. */
  paused: z.boolean(),
  /** How many commands the host has yet to confirm. */
  waiting: z.number(),
});
export type Host = z.infer<typeof Host>;

/** The answer of `/api/v1/breaker`. `paused` is about `agent` if one was named, else the mesh. */
export const BreakerState = z.object({
  paused: z.boolean(),
  agent: text,
  until: text,
  pauses: z.array(Pause),
  /** In a cluster, the hosts, each with whether it has confirmed the pause. */
  hosts: z.array(Host),
  effect: z.string(),
  /** Why a pause that is in effect is not in the journal yet. */
  unrecorded: text,
  /** How many files and rows are being written, and have not failed so far. */
  writing: z.int(),
  /** The files and rows that could not be written, and are being tried again. */
  failing: z.array(z.object({ agent: text, error: z.string() })),
  /** The agents whose `sleep_mode` a pause turned on, and whose pause file is now gone. */
  leftAsleep: z.array(z.string()),
});
export type BreakerState = z.infer<typeof BreakerState>;

export const BudgetBody = z.discriminatedUnion("action", [
  z.object({ action: z.enum(["reset", "halt", "release"]) }),
  /** A cutoff of 0 means unlimited. */
  z.object({ action: z.literal("cutoff"), cutoff: z.int().min(0) }),
]);
export type BudgetBody = z.infer<typeof BudgetBody>;

const agentName = z.string().trim().min(1).max(LONGEST.name);

export const NamingBody = z.discriminatedUnion("action", [
  z.object({ action: z.enum(["retire", "restore"]) }),
  /** `other` is the agent to merge into or to keep apart from, or the alias to split off. */
  z.object({ action: z.enum(["merge", "split", "keep-apart"]), other: agentName }),
]);
export type NamingBody = z.infer<typeof NamingBody>;

export const NoteBody = z.object({ note: words.min(1) });
export type NoteBody = z.infer<typeof NoteBody>;

/** Exactly what a verdict would write, and what else that would set off. */
export const Plan = z.object({
  /** The operator messages that would be written, one for each receiving agent. */
  letters: z.array(
    z.object({
      agent: z.string(),
      file: z.string(),
      /** The file's content, without its signature. */
      message: Json,
      database: text,
      /**
       * The file that is touched to wake the agent. Null for a peer, and for an agent that fetches
       * its answer.
       */
      wakeFile: text,
    }),
  ),
  /** Waiting gates that any message from `human` in this session releases, whatever it says. */
  releases: z.array(Gate),
  /** Reasons why the verdict may reach an agent late, or not at all. */
  warnings: z.array(z.string()),
  /** Why the verdict cannot be delivered. Null if it can. */
  obstacle: text,
  /** The rule that requires two operators, with the first approval if it has been given. */
  twoOperators: z
    .object({
      rule: z.string(),
      firstBy: text,
      conditions: z.array(z.string()),
      input: DecisionBody.shape.input,
    })
    .optional(),
});
export type Plan = z.infer<typeof Plan>;

export const Receipt = z.object({
  failure: text.describe("Why the command, which is recorded, has not been delivered."),
});
export type Receipt = z.infer<typeof Receipt>;

/** A request as the confirmation of a batch shows it. `body` is the content that its `cid` names. */
export const BatchItem = z.object({
  approval: Approval,
  body: Json,
  releases: z.array(Gate),
  allReleasesIn: z
    .string()
    .optional()
    .describe("If `releases` is cut, the id of the earlier request that has the whole list."),
  /** Why its verdict may not be read at once. */
  warnings: z.array(z.string()),
  /** Why it cannot be decided in a batch. Null if it can. */
  obstacle: text,
});
export type BatchItem = z.infer<typeof BatchItem>;

export const BatchResult = Receipt.extend({
  decided: z.array(z.string()),
  /** The requests that got no verdict, such as those that changed since they were read. */
  left: z.array(z.object({ id: z.string(), subject: text, reason: z.string() })),
});
export type BatchResult = z.infer<typeof BatchResult>;
