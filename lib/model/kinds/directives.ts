import { z } from "zod";
import { Base, moment } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { timeTag } from "@/lib/model/tags";
import { FollowUpStatus, followUpTag } from "./followups";

/** A record that is attached to a directive. */
export const Attachment = z.object({ kind: z.string(), id: z.string(), title: z.string() });
export type Attachment = z.infer<typeof Attachment>;

/** What an operator told agents to do. Its body is served with the single record. */
export const Directive = Base.extend({
  kind: z.literal("directives"),
  subject: z.string(),
  by: z.string(),
  to: z.array(z.string()),
  session: z.string(),
  dueAt: moment,
  about: z.array(Attachment),
  /** The least advanced of its statuses with each agent. */
  status: FollowUpStatus,
  waiting: z.boolean(),
  answeredBy: z.array(z.string()),
});
export type Directive = z.infer<typeof Directive>;

export const directivesKind: KindDefinition<typeof Directive> = {
  schema: Directive,
  home: "/operations/inbox/agents",
  about: "What operators have told agents to do.",
  fills: "This fills when an operator sends a directive.",
  noun: ["directive", "directives"],
  title: (directive) => directive.subject,
  columns: {
    ...fields({ text: ["status", "session", "dueAt", "by"], boolean: ["waiting"], list: ["to"] }),
    agent: { type: "list", of: ({ to }) => to },
  },
  sort: "-at",
  row: ({ to, status, waiting, dueAt }) => ({
    detail: `To ${to.join(", ")}`,
    tags: [followUpTag(status), timeTag("due", waiting ? dueAt : null)],
  }),
  related: ({ id }) => relation("With each agent", "followups", { key: id }),
};
