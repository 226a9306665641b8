import { expect, test } from "vitest";
import { requestTypeOf, awaitsPerson } from "./asking";

test.each([
  ["blocked — awaiting human review", true],
  ["open — awaiting human review", true],
  ["blocked_on_human", true],
  ["Pending user approval", true],
  ["blocked", false],
  ["cleared — human approved", false],
  ["unblocked by human", false],
  ["no human review required", false],
])("the gate status %j awaits a person: %s", (status, awaits) => {
  expect(awaitsPerson(status)).toBe(awaits);
});

test.each([
  ["proposal-ack", null],
  ["consensus_vote", null],
  ["notification", "acknowledgement"],
])("a %s to the human that requires an ack asks: %s", (type, asks) => {
  expect(requestTypeOf({ from: "heron", to: ["human"], type, ackRequired: true })).toBe(asks);
});
