import { z } from "zod";
import { Base, moment, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag } from "@/lib/model/tags";
import { snoozeTag, TRIAGE_WORDS, TriageMark } from "@/lib/model/triage";

/** `agent`, `at` and `session` come from the flag's message, and are null when it is unattributed. */
export const Flag = Base.extend({
  kind: z.literal("flags"),
  text: z.string(),
  /** The bare filename that the flag was recorded under. */
  source: text,
  resolved: z.boolean(),
  resolvedAt: moment,
  note: text,
  messageId: text,
  session: text,
  /** A dismissed or duplicate flag counts as resolved, and this tells them apart. */
  triage: TriageMark.optional(),
});
export type Flag = z.infer<typeof Flag>;

export const flagsKind: KindDefinition<typeof Flag> = {
  schema: Flag,
  home: "/meta/debt",
  about: "A flag is a doubt that an agent raised about its own message. Open flags are the debt.",
  fills: "This fills when a message carries epistemic_flags.",
  noun: ["flag", "flags"],
  title: (flag) => flag.text,
  columns: fields({ text: ["session", "messageId", "resolvedAt"], boolean: ["resolved"] }),
  sort: "-at",
  guarded: { note: null },
  row: (flag) => ({
    tags: [
      flag.resolved
        ? { text: TRIAGE_WORDS[flag.triage?.action ?? "resolve"], tone: "good" }
        : { text: "open", tone: "rose" },
      snoozeTag(flag.triage),
      plainTag(flag.session ?? "unattributed"),
    ],
  }),
  related: ({ messageId, session, triage }) => [
    ...relation("Duplicate of", "flags", { id: triage?.duplicateOf ?? null }),
    ...relation("Message", "messages", { id: messageId }),
    ...relation("Session", "transport-sessions", { name: session }),
  ],
};
