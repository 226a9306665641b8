import { z } from "zod";
import { type Pause, Verdict } from "@/lib/model/approval";
import type { Json } from "@/lib/model/base";
import type { Gate } from "@/lib/model/operations";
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
export interface BreakerState {
  paused: boolean;
  agent: string | null;
  until: string | null;
  pauses: Pause[];
  /** In a cluster: which hosts have confirmed it. */
  hosts: Host[];
  effect: string;
  /** Why a pause that is in effect is not in the journal yet. */
  unrecorded: string | null;
  /** The files and rows that could not be written, and are being tried again. */
  failing: { agent: string | null; error: string }[];
  /** The agents that a pause put to sleep, and whose pause file has gone since. */
  leftAsleep: string[];
}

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
export interface Plan {
  letters: {
    agent: string;
    file: string;
    /** The file's content, less its signature. */
    message: Json;
    database: string | null;
    /** Null for a peer, and for an agent that fetches its answer. */
    wakeFile: string | null;
  }[];
  /** Waiting gates that any message from `human` in this session releases, whatever it says. */
  releases: Gate[];
  /** Why it may reach an agent late, or not at all. */
  warnings: string[];
  /** Why it cannot be delivered, if so. */
  obstacle: string | null;
}
