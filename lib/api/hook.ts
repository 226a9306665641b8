import { z } from "zod";
import { Json, text } from "@/lib/model/base";
import { Rule } from "@/lib/model/kinds/rules";

/** What a hook and the server say to each other. The hook imports only the types. */

const id = z.string().min(1).max(200);

export const CheckBody = z.object({
  /** Null when the hook is being installed or removed. */
  session: id.nullable(),
  /** Null when the hook is being removed. */
  installedAt: z.iso.datetime().nullable(),
});
export type CheckBody = z.infer<typeof CheckBody>;

export const CheckAnswer = z.object({
  agent: z.string(),
  /** The name of the hook's key. Unlike `agent`, it stays the same through a merge or a split. */
  keyName: z.string().optional(),
  rules: z.array(
    Rule.pick({ id: true, pattern: true, action: true, until: true, overrides: true }).extend({
      tool: z.string(),
    }),
  ),
  /** Why the agent must stop, and until when. */
  stop: z.object({ reason: z.string(), until: text }).nullable(),
  /** Every message that operators have sent to this run. The hook passes each to the model once. */
  words: z.array(z.object({ id: z.string(), text: z.string() })),
});
export type CheckAnswer = z.infer<typeof CheckAnswer>;

/** A tool call that waits for a verdict. It is the body of its request. */
export const HeldCall = z.object({
  tool: id,
  input: z.record(z.string(), Json),
  cwd: text,
  session: id,
  callId: id,
  ruleId: id,
  /** Why it is held, as a sentence. */
  why: z.string(),
  /** The command or path that the rule matched. */
  matched: text,
});
export type HeldCall = z.infer<typeof HeldCall>;

/** The payload of a verdict that approves another input than the one that was held. */
export const EditedCall = z.object({ updated_input: HeldCall.shape.input });

export const HoldBody = z.object({
  id: z.uuid(),
  call: HeldCall,
  seconds: z.number().positive().max(86_400),
});
export type HoldBody = z.infer<typeof HoldBody>;

export const WordsBody = z.object({ text: z.string().trim().min(1).max(5000) });
