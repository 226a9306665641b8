import { z } from "zod";
import { Json } from "@/lib/model/base";
import { Approval, Severity } from "@/lib/model/kinds/approvals";
import { Verdict } from "@/lib/model/verdict";

/** The longest that an agent may wait for a verdict in one call, over HTTP or MCP. */
export const LONGEST_WAIT_SECONDS = 300;

const name = z.string().regex(/^[\w-]{1,64}$/, "Use up to 64 letters, digits, _ and -");
const line = z.string().trim().min(1).max(1000);
const fraction = z.number().min(0).max(1);

const posted = {
  id: name.optional().describe("Your own name for it. Sending it again then stores nothing twice."),
  session: name.optional().describe("The conversation. By default, one for each agent and day."),
  subject: line.describe("One line that says what it is about."),
};

export const MessageBody = z.strictObject({
  ...posted,
  body: Json.optional().describe("Markdown, or any JSON."),
  replyTo: name
    .optional()
    .describe(
      "The id of the directive that this answers, or of a request whose conditions you accept.",
    ),
  to: z.array(line).max(100).optional().describe("Agents, `human` or `all`."),
  type: name.optional().describe("Such as `status` or `finding`. By default, `notification`."),
  claims: z
    .array(z.strictObject({ text: line, confidence: fraction.optional(), basis: line.optional() }))
    .max(100)
    .optional()
    .describe("What you assert, and how sure you are."),
  flags: z.array(line).max(100).optional().describe("What you could not verify."),
  setl: fraction.optional().describe("How far it goes beyond what was verified, from 0 to 1."),
});
export type MessageBody = z.infer<typeof MessageBody>;

export const HeartbeatBody = z.strictObject({
  host: line.optional(),
  intervalMinutes: z.number().positive().max(525_600).optional().describe("Until the next."),
  backlog: z.int().min(0).optional().describe("How much work waits for you."),
});
export type HeartbeatBody = z.infer<typeof HeartbeatBody>;

export const RequestBody = z.strictObject({
  ...posted,
  details: Json.optional().describe("All that a person needs to decide: Markdown, or any JSON."),
  severity: Severity.optional().describe("`critical` raises an alert. By default, `warning`."),
  expiresInSeconds: z.number().positive().max(31_536_000).optional(),
});
export type RequestBody = z.infer<typeof RequestBody>;

export const PauseStatus = z.object({
  paused: z.boolean().describe("An operator has paused you or the whole mesh: stop working."),
  directives: z
    .number()
    .optional()
    .describe("How many directives from an operator await your reply, if any do: fetch them."),
});
export type PauseStatus = z.infer<typeof PauseStatus>;

export const Directives = z.object({
  items: z.array(
    z.object({
      id: z.string().describe("Answer by posting a message with this as `replyTo`."),
      subject: z.string(),
      by: z.string(),
      dueAt: z.string().nullable(),
      message: Json.describe(
        "The signed message. Its `payload` has the body and attached records.",
      ),
    }),
  ),
});
export type Directives = z.infer<typeof Directives>;

export const Posted = PauseStatus.extend({ id: z.string(), session: z.string() });
export type Posted = z.infer<typeof Posted>;

export const RequestState = Posted.extend({
  status: z
    .enum([...Approval.shape.status.options, "conditional"])
    .describe(
      "Go ahead only if it is `approved`. `conditional` becomes `approved` once you accept the " +
        "conditions, by posting a message with this request's id as `replyTo`.",
    ),
  conditions: z.array(z.string()).optional().describe("What the approval depends on."),
  verdict: Verdict.nullable(),
  reason: z.string().nullable(),
  by: z.string().nullable(),
  answer: Json.describe("The signed message that carries the verdict, or null."),
});
export type RequestState = z.infer<typeof RequestState>;
