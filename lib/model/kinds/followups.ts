import { z } from "zod";
import { Base, moment, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, type Tag, type TagTone, timeTag } from "@/lib/model/tags";

/** How far a message from an operator has got with one agent, from the least far to the farthest. */
export const FollowUpStatus = z.enum([
  "dropped",
  "failing",
  "unreached",
  "recorded",
  "delivered",
  "unproven",
  "taken",
  "answered",
]);
export type FollowUpStatus = z.infer<typeof FollowUpStatus>;

/** A directive or a verdict, as it stands with one agent. `at` is when it was given. */
export const FollowUp = Base.extend({
  kind: z.literal("followups"),
  type: z.enum(["directive", "verdict"]),
  /** The id of the directive or the verdict. */
  key: z.string(),
  subject: z.string(),
  by: z.string(),
  session: z.string(),
  status: FollowUpStatus,
  /**
   * The operator still waits. A directive, or an approval with conditions, waits for a reply. Any
   * other verdict waits to be taken.
   */
  waiting: z.boolean(),
  /** The operator still waits, and nothing shows that the agent has taken it off its queue. */
  unread: z.boolean(),
  dueAt: moment,
  /** The conditions of an approval. */
  conditions: z.array(z.string()),
  /** Why it has got no further, or why nobody waits for it any more. */
  note: text,
  approvalId: text,
  messageId: text,
  replyId: text,
  /** The subject and opening words of the agent's latest reply. */
  reply: text,
});
export type FollowUp = z.infer<typeof FollowUp>;

const TONES: Partial<Record<FollowUpStatus, TagTone>> = {
  dropped: "slate",
  failing: "bad",
  taken: "blue",
  answered: "good",
};

export function followUpTag(status: FollowUpStatus): Tag {
  return { text: status, tone: TONES[status] ?? "warn" };
}

export const followUpsKind: KindDefinition<typeof FollowUp> = {
  schema: FollowUp,
  home: "/operations/inbox/agents",
  about:
    "Each directive and verdict, until the agent has it. Taken means that the agent took it off its queue. Only a reply shows that a model read it.",
  fills: "This fills when an operator sends a directive or gives a verdict.",
  noun: ["follow-up", "follow-ups"],
  title: (followUp) => followUp.subject,
  columns: {
    ...fields({
      text: ["type", "key", "status", "session", "dueAt", "by"],
      boolean: ["waiting", "unread"],
    }),
    urgency: { type: "text", of: ({ waiting, at }) => `${Number(waiting)} ${at ?? ""}` },
  },
  sort: "-urgency",
  row: ({ reply, note, status, type, waiting, dueAt }) => ({
    detail: reply ?? note,
    tags: [followUpTag(status), plainTag(type), timeTag("due", waiting ? dueAt : null)],
  }),
  related: ({ type, key, approvalId, messageId, replyId }) => [
    ...relation("Reply", "messages", { id: replyId }),
    ...relation("As delivered", "messages", { id: messageId }),
    ...relation("Directive", "directives", { id: type === "directive" ? key : null }),
    ...relation("Request", "approvals", { id: approvalId }),
  ],
};
