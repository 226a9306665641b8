import { expect, test } from "vitest";
import { tally, voteOf } from "./tally";

test.each([
  ["AGREE READY READY-WITH-CAVEATS NOT-READY", 0, 0, "carried"],
  ["disagree disagree disagree", 1, 0, "rejected"],
  ["agree agree abstain abstain", 0, 0, "carried"],
  ["agree agree", 2, 0, "open"],
  ["agree disagree", 1, 0, "open"],
  ["", 0, 0, "open"],
  ["agree disagree", 0, 0, "escalated"],
  ["agree agree agree escalate", 0, 0, "escalated"],
  ["agree agree disagree", 0, 1, "failed"],
  ["agree agree disagree", 0, 2, "escalated"],
  ["agree perhaps", 0, 0, "failed"],
  ["abstain abstain", 0, 0, "failed"],
])(
  "%j, with %i awaited after %i failed rounds, is %s",
  (votes, awaited, earlierFailures, status) => {
    expect(
      tally({ votes: votes.split(" ").filter(Boolean).map(voteOf), awaited, earlierFailures })
        .status,
    ).toBe(status);
  },
);

test.each([
  ["agree_with_changes", "agree"],
  ["disagree_with_reasons", "disagree"],
  ["NOT_READY_YET", "disagree"],
  ["no", "disagree"],
  ["no objection", null],
  ["NO-OBJECTIONS", null],
  ["no_opinion", null],
])("the vote %j counts as %s", (written, vote) => expect(voteOf(written)).toBe(vote));
