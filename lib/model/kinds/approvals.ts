import { z } from "zod";
import { Base, moment, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, stateTag, timeTag } from "@/lib/model/tags";
import { Outcome } from "@/lib/model/verdict";
import { HiddenText } from "@/lib/text/hidden-kinds";
import { counted } from "@/lib/text/words";

/** The category of a request for a held tool call. */
export const TOOL_CALL = "tool-call";

/** From the worst to the mildest. */
export const Severity = z.enum(["critical", "warning", "info"]);
export type Severity = z.infer<typeof Severity>;

/** The ways in which a message can ask for a human. */
export const RequestType = z.enum([
  "escalation",
  "halt",
  "proposal",
  "request",
  "input",
  "acknowledgement",
  "review",
]);
export type RequestType = z.infer<typeof RequestType>;

/** Something that waits for a human. Its repeats are counted, and `at` is the first of them. */
export const Approval = Base.extend({
  kind: z.literal("approvals"),
  /** The content id of what is asked. A verdict must name it. */
  cid: z.string(),
  status: z.enum(["pending", "approved", "denied", "deferred", "answered", "expired"]),
  subject: z.string(),
  type: z.enum([...RequestType.options, "gate", "consensus"]),
  severity: Severity,
  category: text,
  /** It is a tool call that an agent's hook holds until a person decides. */
  toolCall: z.boolean(),
  session: z.string(),
  thread: z.string(),
  /** The names of the request's copies, its own first. */
  filenames: z.array(z.string()),
  messageId: text,
  gateId: text,
  roundId: text,
  /** A digest of its subject and body, which its copies share. */
  wording: z.string(),
  /** The ids of the messages that repeat it. Halts are only counted. */
  repeats: z.array(z.string()),
  count: z.number(),
  lastAt: moment,
  deadline: moment,
  /** What the agent will do at the deadline. */
  onTimeout: text,
  deferredUntil: moment,
  /** How its message, or a repeat of it, hides text from a person. */
  hiddenText: z.array(HiddenText),
  outcome: Outcome.nullable(),
});
export type Approval = z.infer<typeof Approval>;

/** A text that sorts the most urgent first: open ones, by severity, then by deadline. */
function urgencyOf({ status, severity, deadline }: Approval): string {
  const openness = status === "pending" ? 0 : status === "deferred" ? 1 : 2;
  return `${openness}${Severity.options.indexOf(severity)} ${deadline ?? "none"}`;
}

export const approvalsKind: KindDefinition<typeof Approval> = {
  schema: Approval,
  home: "/operations/inbox",
  about: "What agents have asked a human to decide, the most urgent first.",
  fills:
    "This fills when an agent escalates, halts, proposes something to the human, or waits at a gate for one.",
  noun: ["request", "requests"],
  title: (approval) => approval.subject,
  columns: {
    ...fields({
      text: ["status", "type", "severity", "session", "deadline", "messageId", "gateId", "roundId"],
      boolean: ["toolCall"],
    }),
    urgency: { type: "text", of: urgencyOf },
  },
  sort: "urgency",
  row: (approval) => ({
    detail: approval.outcome?.summary,
    tags: [
      stateTag(approval.status),
      approval.status === "pending" && approval.severity === "critical"
        ? stateTag("critical")
        : null,
      plainTag(approval.toolCall ? "held tool call" : approval.type),
      approval.count > 1
        ? { text: `asked ${counted(approval.count, "time")}`, tone: "peach" }
        : null,
      approval.status === "pending" && approval.deadline
        ? { text: "deadline", at: approval.deadline, tone: "warn" }
        : null,
      timeTag("back", approval.deferredUntil),
    ],
  }),
  related: ({ messageId, outcome, gateId, roundId, session, thread }) => [
    ...relation("Request", "messages", { id: messageId }),
    ...relation("Answer", "messages", { id: outcome?.messageId ?? null }),
    ...relation("Gate", "gates", { id: gateId }),
    ...relation("Round", "rounds", { id: roundId }),
    ...relation("Claims", "claims", { messageId }),
    ...relation("Open flags", "flags", { messageId, resolved: "false" }),
    ...relation("Thread", "messages", { session, thread }),
  ],
};
