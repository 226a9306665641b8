import { z } from "zod";
import { text } from "@/lib/model/base";
import { Approval } from "@/lib/model/kinds/approvals";
import { RuleAction } from "@/lib/model/kinds/rules";
import { GivenTime } from "@/lib/time/moment";

const name = z.string().trim().min(1).max(200);
const optionalLine = z
  .string()
  .trim()
  .max(200)
  .nullish()
  .transform((line) => line || null);

export const RequestMatchBody = z.strictObject({
  type: Approval.shape.type.nullish().transform((type) => type ?? null),
  session: optionalLine.describe("A glob on the session's name."),
  words: optionalLine.describe("Words that must all be in the subject or the body."),
});

/** The body of `POST /api/v1/rules`. It has either a `tool` or a `request`. */
export const RuleBody = z.strictObject({
  tool: name
    .nullish()
    .describe("A tool's name. `*` stands for any text, and `|` separates several."),
  pattern: z.string().trim().max(2000).nullish().describe("A glob on the command or path."),
  agent: name.nullish().describe("Every agent, unless one is named."),
  request: RequestMatchBody.nullish().describe("Makes it a rule on requests, which needs `until`."),
  action: RuleAction,
  twoOperators: z.boolean().optional().describe("For `ask`: two different operators must approve."),
  until: GivenTime.nullish(),
  overrides: name.nullish().describe("For `allow`: the id of an `ask` rule that gives way to it."),
  dailyUsd: z
    .number()
    .positive()
    .nullish()
    .describe("For `deny` on `*`: stops an agent once it has spent this in a day."),
});
export type RuleBody = z.infer<typeof RuleBody>;

/** The past tool calls that a rule would have caught, the latest first. */
export const RulePreview = z.object({
  examined: z.number(),
  total: z.number(),
  items: z.array(
    z.object({
      runId: z.string(),
      callId: z.string(),
      agent: text,
      at: z.string(),
      tool: z.string(),
      target: z.string(),
    }),
  ),
});
export type RulePreview = z.infer<typeof RulePreview>;

/** The requests that a rule would have matched, the latest first. */
export const RequestRulePreview = z.object({
  examined: z.number(),
  total: z.number(),
  /** How many pending requests, however old, would be decided as soon as the rule is added. */
  pending: z.number(),
  /** How many of the matched requests the rule would have left to a person all the same. */
  exempt: z.number(),
  items: z.array(Approval),
});
export type RequestRulePreview = z.infer<typeof RequestRulePreview>;

/** Rules that most operators want. They are offered, and none applies until it is added. */
export const STARTER_RULES: (Pick<RuleBody, "action"> &
  Record<"tool" | "pattern" | "why", string>)[] = [
  { action: "ask", tool: "Bash", pattern: "git push*", why: "It publishes commits." },
  { action: "ask", tool: "Bash", pattern: "git reset*--hard*", why: "It discards work." },
  { action: "ask", tool: "Bash", pattern: "rm -r*", why: "It deletes folders." },
  { action: "ask", tool: "Bash", pattern: "npm publish*", why: "It releases a package." },
  { action: "deny", tool: "Bash", pattern: "sudo *", why: "It runs as root." },
  { action: "deny", tool: "Read|Edit|Write", pattern: ".env*", why: "Such files hold secrets." },
  { action: "ask", tool: "Grep", pattern: ".env*", why: "A search prints such a file's lines." },
  { action: "ask", tool: "Bash", pattern: "* .env*", why: "A command can read such a file too." },
  { action: "ask", tool: "Bash", pattern: "*/.env*", why: "The file may be in another folder." },
  { action: "ask", tool: "*", pattern: "*.claude/settings*", why: "That file installs the hook." },
  {
    action: "deny",
    tool: "*",
    pattern: "*.claude/compositor*",
    why: "That folder holds the hook and its key.",
  },
];
