import { z } from "zod";
import { Base, flag, moment, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { numberTag, plainTag } from "@/lib/model/tags";

/** `agent` and `at` come from the claim's message. */
export const Claim = Base.extend({
  kind: z.literal("claims"),
  key: z.string(),
  text,
  confidence: number,
  basis: text,
  /** A check of the claim is on record. An unverified claim is not necessarily false. */
  verified: z.boolean(),
  /** The sender says in the message that the claim was independently verified. */
  senderSaysVerified: flag,
  verifiedAt: moment,
  note: text,
  messageId: text,
  session: text,
});
export type Claim = z.infer<typeof Claim>;

export const claimsKind: KindDefinition<typeof Claim> = {
  schema: Claim,
  home: "/knowledge/claims",
  about: "What agents asserted in their messages. Unverified is not false.",
  fills: "This fills when a message carries claims.",
  noun: ["claim", "claims"],
  title: (claim) => claim.text ?? `Claim ${claim.key}, recorded without its text`,
  columns: fields({
    text: ["session", "messageId", "verifiedAt"],
    number: ["confidence"],
    boolean: ["verified"],
  }),
  sort: "-at",
  guarded: { note: null },
  row: (claim) => ({
    tags: [
      claim.verified ? { text: "verified", tone: "good" } : plainTag("unverified"),
      numberTag("confidence", claim.confidence),
      plainTag(claim.session),
    ],
  }),
  related: ({ messageId, session }) => [
    ...relation("Message", "messages", { id: messageId }),
    ...relation("Session", "transport-sessions", { name: session }),
  ],
};
