import { z } from "zod";
import { Json, text } from "@/lib/model/base";
import { Gate } from "@/lib/model/kinds/gates";
import { Pause } from "@/lib/model/kinds/pauses";
import { Verdict } from "@/lib/model/verdict";
import { LONGEST } from "@/lib/text/cut";
import { ROLES } from "./access";

const words = z.string().trim().max(10_000);
const optionalWords = words.nullish().transform((text) => text || null);
const optionalTime = z.iso
  .datetime({ offset: true })
  .nullish()
  .transform((time) => (time ? new Date(time).toISOString() : null));

export const DecisionBody = z.object({
  verdict: Verdict,
  /** The words of a reply. A denial needs one too. */
  reason: optionalWords,
  cid: z.string().min(1).max(LONGEST.line),
  /** For `defer`: an hour from now unless given. */
  until: optionalTime,
});
export type DecisionBody = z.infer<typeof DecisionBody>;

export const OverrideBody = DecisionBody.extend({ verdict: z.enum(["approve", "deny"]) });

export const BreakerBody = z.object({
  paused: z.boolean(),
  /** The whole mesh unless given. */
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
  /** When it came, or was last heard before it went. */
  since: z.iso.datetime().nullable(),
  agents: z.number(),
  /** The pause file is there, by the host's own last word. */
  paused: z.boolean(),
  /** Commands that it has yet to confirm. */
  waiting: z.number(),
});
export type Host = z.infer<typeof Host>;

/** The answer of `/api/v1/breaker`. `paused` is about `agent` if one was named, else the mesh. */
export const BreakerState = z.object({
  paused: z.boolean(),
  agent: text,
  until: text,
  pauses: z.array(Pause),
  /** In a cluster: which hosts have confirmed it. */
  hosts: z.array(Host),
  effect: z.string(),
  /** Why a pause that is in effect is not in the journal yet. */
  unrecorded: text,
  /** The files and rows that could not be written, and are being tried again. */
  failing: z.array(z.object({ agent: text, error: z.string() })),
  /** The agents that a pause put to sleep, and whose pause file has gone since. */
  leftAsleep: z.array(z.string()),
});
export type BreakerState = z.infer<typeof BreakerState>;

export const BudgetBody = z.discriminatedUnion("action", [
  z.object({ action: z.enum(["reset", "halt", "release"]) }),
  /** 0 is unlimited. */
  z.object({ action: z.literal("cutoff"), cutoff: z.int().min(0) }),
]);
export type BudgetBody = z.infer<typeof BudgetBody>;

export const RevealBody = z.object({});
export const NoteBody = z.object({ note: words.min(1) });
export const KeyBody = z.object({ name: z.string().trim(), role: z.enum(ROLES) });
export const SignInBody = z.object({ key: z.string().trim() });

/** Exactly what a verdict would write, and what else that would set off. */
export const Plan = z.object({
  letters: z.array(
    z.object({
      agent: z.string(),
      file: z.string(),
      /** The file's content, less its signature. */
      message: Json,
      database: text,
      /** Null for a peer, and for an agent that fetches its answer. */
      wakeFile: text,
    }),
  ),
  /** Waiting gates that any message from `human` in this session releases, whatever it says. */
  releases: z.array(Gate),
  /** Why it may reach an agent late, or not at all. */
  warnings: z.array(z.string()),
  /** Why it cannot be delivered, if so. */
  obstacle: text,
});
export type Plan = z.infer<typeof Plan>;

export const Receipt = z.object({
  failure: text.describe("Why the command, which is recorded, has not been delivered yet."),
});
export type Receipt = z.infer<typeof Receipt>;
