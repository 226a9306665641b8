import { z } from "zod";
import { Base, flag, moment, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { countTag, numberTag, plainTag, stateTag, stateTone, tagIf } from "@/lib/model/tags";
import { HiddenText } from "@/lib/text/hidden-kinds";
import { RequestType } from "./approvals";

/** `agent` is the sender. The body is served with the single record, not in lists. */
export const Message = Base.extend({
  kind: z.literal("messages"),
  session: z.string(),
  filename: z.string(),
  /** The names of all its copies, `filename` included. */
  filenames: z.array(z.string()),
  from: z.string(),
  /** Agents, `human`, or `all` for a broadcast. Empty when the message names nobody. */
  to: z.array(z.string()),
  fromAsWritten: text,
  toAsWritten: z.array(z.string()),
  type: text,
  subject: text,
  /** The opening words of the body. */
  excerpt: text,
  turn: z.union([z.number(), z.string()]).nullable(),
  thread: z.string(),
  parentThread: text,
  /** The filenames that `in_response_to` names. */
  inResponseTo: z.array(z.string()),
  urgency: text,
  setl: number,
  ackRequired: flag,
  expiresAt: moment,
  taskState: text,
  actionGate: z.object({ status: text, condition: text, note: text }).nullable(),
  /** Null while the message is only a file, with no row in any database. */
  processed: flag,
  processedAt: moment,
  /** The agents in whose databases the message is unprocessed. */
  unprocessedBy: z.array(z.string()),
  /** The SHA-256 of the file's canonical JSON, or the row's `message_cid` without a file. */
  cid: text,
  /** Whether a stated content id matches the file. False is "unverified", not "tampered with". */
  cidVerified: flag,
  /** How the message asks for a human. Null if it does not. */
  asks: RequestType.nullable(),
  /** An escalation's severity and category. */
  severity: text,
  category: text,
  /** Its part in a consensus: it opens a round, votes (as written), or overrides one. */
  consensus: z
    .object({ tier: text, round: number, vote: text, opens: z.boolean(), overrides: z.boolean() })
    .nullable(),
  /** Whether this Compositor signed the message. Null unless it claims to be from `human`. */
  signature: z.enum(["valid", "invalid", "unsigned"]).nullable(),
  /** The id of the verdict that the message carries, when its signature is valid. */
  verdictId: text,
  /** How the message hides text from a person, anywhere in its file or its row. */
  hiddenText: z.array(HiddenText),
  claimCount: z.number(),
  flagCount: z.number(),
  /** The id that release 0.1.0 gives the message. It orders messages of equal time and turn. */
  legacyId: z.string(),
});
export type Message = z.infer<typeof Message>;

/** The labels of a message's links to its neighbours, in the order of the thread's turns. */
export const NEIGHBOURS = { previous: "Previous in the thread", next: "Next in the thread" };

/** The query that lists a message's thread for reading. */
export function threadQuery({
  session,
  thread,
}: Pick<Message, "session" | "thread">): Record<string, string> {
  return { session, thread, sort: "turn" };
}

export const messagesKind: KindDefinition<typeof Message> = {
  schema: Message,
  home: "/meta",
  about: "What agents send to one another, and to the human.",
  fills: "This fills with the files in transport/sessions and the rows of transport_messages.",
  noun: ["message", "messages"],
  title: (message) => message.subject ?? message.excerpt ?? message.filename,
  columns: {
    ...fields({
      text: [
        "session",
        "thread",
        "parentThread",
        "from",
        "type",
        "urgency",
        "taskState",
        "asks",
        "signature",
        "processedAt",
      ],
      number: ["setl"],
      boolean: ["processed"],
      list: ["to", "filenames", "inResponseTo", "unprocessedBy"],
    }),
    agent: { type: "list", of: (message) => [message.from, ...message.to] },
    consensus: {
      type: "boolean",
      tellsOf: "consensus",
      of: (message) => message.consensus !== null,
    },
    turn: { type: "number", of: ({ turn }) => (typeof turn === "number" ? turn : null) },
  },
  sort: "-at",
  guarded: {
    subject: null,
    excerpt: null,
    actionGate: null,
    asks: null,
    severity: null,
    category: null,
    consensus: null,
    hiddenText: [],
  },
  row: (message) => ({
    tags: [
      plainTag(message.turn === null ? null : `turn ${message.turn}`),
      plainTag(message.type),
      plainTag(message.session),
      numberTag("beyond evidence", message.setl),
      countTag(message.claimCount, "claim", "lilac"),
      countTag(message.flagCount, "flag", "rose"),
      stateTone(message.urgency) ? stateTag(message.urgency) : null,
      message.signature === "valid" ? { text: "signed", tone: "good" } : null,
      tagIf(
        message.signature === "unsigned" || message.signature === "invalid",
        "unsigned",
        "warn",
      ),
      tagIf(message.processed === false, "unprocessed", "warn"),
    ],
  }),
  related: ({ id, session }) => [
    ...relation("Request for a verdict", "approvals", { messageId: id }),
    ...relation("Claims", "claims", { messageId: id }),
    ...relation("Flags", "flags", { messageId: id }),
    ...relation("Session", "transport-sessions", { name: session }),
  ],
};
