import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { countTag, tagIf } from "@/lib/model/tags";

export const Thread = z.object({ id: z.string(), parent: text, messages: z.number() });
export type Thread = z.infer<typeof Thread>;

/** A folder of `transport/sessions`. `at` is its latest message. */
export const TransportSession = Base.extend({
  kind: z.literal("transport-sessions"),
  name: z.string(),
  status: text,
  purpose: text,
  participants: z.array(z.string()),
  threads: z.array(Thread),
  messages: z.number(),
  unprocessed: z.number(),
  openFlags: z.number(),
  /** Set for anonymous readers when the session also holds records that are withheld from them. */
  partial: z.boolean().optional(),
});
export type TransportSession = z.infer<typeof TransportSession>;

export const transportSessionsKind: KindDefinition<typeof TransportSession> = {
  schema: TransportSession,
  home: "/meta",
  about: "A session is one conversation among agents.",
  fills: "Each folder in an agent's transport/sessions is a session.",
  inRange: "Those whose last message is in the time range. Their counts are for all time.",
  noun: ["session", "sessions"],
  title: (session) => session.name,
  columns: {
    ...fields({ text: ["name", "status"], number: ["messages", "unprocessed", "openFlags"] }),
    agent: { type: "list", of: (session) => session.participants },
  },
  sort: "-at",
  guarded: { purpose: null },
  row: (session) => ({
    tags: [
      countTag(session.messages, "message"),
      countTag(session.openFlags, "flag", "rose"),
      tagIf(session.unprocessed > 0, `${session.unprocessed} unprocessed`, "warn"),
      tagIf(session.partial === true, "partly withheld", "slate"),
    ],
  }),
  related: ({ name }) => [
    ...relation("Messages", "messages", { session: name, sort: "turn" }),
    ...relation("Open flags", "flags", { session: name, resolved: "false" }),
    ...relation("Gates", "gates", { session: name }),
  ],
};
