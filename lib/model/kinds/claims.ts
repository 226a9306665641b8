import { z } from "zod";
import { Base, flag, moment, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { numberTag, plainTag, type Tag } from "@/lib/model/tags";
import { closes, snoozeTag, TRIAGE_WORDS, TriageMark } from "@/lib/model/triage";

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
  /** An operator checked the claim, and found it false. */
  refuted: z.boolean().default(false),
  triage: TriageMark.optional(),
});
export type Claim = z.infer<typeof Claim>;

/** A claim is no longer debt once it is verified, refuted, dismissed or marked as a duplicate. */
export function isClosedClaim({ verified, triage }: Claim): boolean {
  return verified || closes(triage?.action);
}

function stateOf({ verified, refuted, triage }: Claim): Tag {
  if (verified) return { text: "verified", tone: "good" };
  if (refuted) return { text: "refuted", tone: "bad" };
  return triage && closes(triage.action)
    ? { text: TRIAGE_WORDS[triage.action], tone: "slate" }
    : { text: "unverified" };
}

export const claimsKind: KindDefinition<typeof Claim> = {
  schema: Claim,
  home: "/knowledge/claims",
  about: "What agents asserted in their messages. Unverified is not false.",
  fills: "This fills when a message carries claims.",
  noun: ["claim", "claims"],
  title: (claim) => claim.text ?? `Claim ${claim.key}, recorded without its text`,
  columns: {
    ...fields({
      text: ["session", "messageId", "verifiedAt"],
      number: ["confidence"],
      boolean: ["verified", "refuted"],
    }),
    closed: { type: "boolean", of: isClosedClaim },
  },
  sort: "-at",
  guarded: { note: null },
  row: (claim) => ({
    tags: [
      stateOf(claim),
      snoozeTag(claim.triage),
      numberTag("confidence", claim.confidence),
      plainTag(claim.session),
    ],
  }),
  related: ({ messageId, session, triage }) => [
    ...relation("Duplicate of", "claims", { id: triage?.duplicateOf ?? null }),
    ...relation("Message", "messages", { id: messageId }),
    ...relation("Session", "transport-sessions", { name: session }),
  ],
};
