import { z } from "zod";
import { Base } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, stateTag } from "@/lib/model/tags";
import { Outcome } from "@/lib/model/verdict";

export const Vote = z.enum(["agree", "disagree", "abstain", "escalate"]);
export type Vote = z.infer<typeof Vote>;

/** One round of a consensus. `agent` opened it. */
export const Round = Base.extend({
  kind: z.literal("rounds"),
  /** A content id over the proposal and every vote. An override must name it. */
  cid: z.string(),
  subject: z.string(),
  session: z.string(),
  thread: z.string(),
  filenames: z.array(z.string()),
  messageId: z.string(),
  number: z.number(),
  /** C1 compares state hashes, C2 is a reasoned vote, and C3 is the human's binding decision. */
  consensusTier: z.string(),
  status: z.enum(["open", "carried", "rejected", "failed", "escalated", "overridden"]),
  reason: z.string(),
  votes: z.array(
    z.object({
      agent: z.string(),
      vote: Vote.nullable(),
      asWritten: z.string(),
      messageId: z.string(),
    }),
  ),
  /** The agents that may vote and have not yet. */
  awaiting: z.array(z.string()),
  outcome: Outcome.nullable(),
});
export type Round = z.infer<typeof Round>;

const LEVELS = new Map([
  ["C1", "C1: state hashes compared"],
  ["C2", "C2: a reasoned vote"],
  ["C3", "C3: the human decides"],
]);

export const roundsKind: KindDefinition<typeof Round> = {
  schema: Round,
  home: "/operations/consensus",
  about:
    "It takes three quarters of the voters to carry or reject a proposal. The human decides after an even split, a vote to escalate, or three rounds without a result.",
  fills: "This fills when an agent sends a consensus proposal, or a message with a vote.",
  noun: ["consensus round", "consensus rounds"],
  title: (round) => round.subject,
  columns: fields({ text: ["status", "session", "consensusTier"] }),
  sort: "-at",
  row: (round) => ({
    detail: round.outcome?.summary ?? round.reason,
    tags: [
      stateTag(round.status),
      plainTag(LEVELS.get(round.consensusTier) ?? round.consensusTier),
      plainTag(`round ${round.number}`),
      plainTag(round.session),
    ],
  }),
  related: ({ messageId, votes, id }) => [
    ...relation("Proposal", "messages", { id: messageId }),
    ...relation("Votes", "messages", { id: votes.map((vote) => vote.messageId) }),
    ...relation("Request", "approvals", { roundId: id }),
  ],
};
