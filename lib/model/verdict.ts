import { z } from "zod";
import { flag, moment, text } from "./base";

export const Verdict = z.enum(["approve", "deny", "defer", "reply"]);
export type Verdict = z.infer<typeof Verdict>;

/** How far a verdict has got. */
export const VerdictProgress = z.object({
  recordedAt: z.string(),
  /** Null until every agent that the verdict is meant for has it. */
  deliveredAt: text,
  /** Where the verdict is written, and for which agent. */
  destinations: z.array(z.object({ agent: z.string(), place: z.string() })),
  /** The agents that the verdict is meant for, but whose folders are not watched. */
  unreached: z.array(z.string()),
  /** Why delivery is failing, or why it was given up. */
  error: text,
  givenUp: z.boolean(),
  /**
   * `unproven` means that the row is marked processed but has no time. A rebuild marks every
   * message from `human` that way, so the agent may not have read it.
   */
  processed: z.enum(["yes", "no", "unproven", "no row"]),
  /** Null when no gate waited on the request. */
  gateReleased: flag,
});
export type VerdictProgress = z.infer<typeof VerdictProgress>;

/** What closed a request: a verdict given here, or something that happened elsewhere. */
export const Outcome = z.object({
  summary: z.string(),
  at: moment,
  /** The name of the key that gave the verdict. */
  by: text,
  verdict: Verdict.nullable(),
  reason: text,
  /** What an approval depends on. The agent must acknowledge them. */
  conditions: z.array(z.string()).optional(),
  /** The message from `human` that carries the answer. */
  messageId: text,
  progress: VerdictProgress.nullable(),
});
export type Outcome = z.infer<typeof Outcome>;
