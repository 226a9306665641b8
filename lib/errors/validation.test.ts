import { expect, test } from "vitest";
import { BreakerBody, BudgetBody, DecisionBody, NoteBody } from "@/lib/api/commands";
import { MessageBody } from "@/lib/api/reporting";
import { SqlRequest } from "@/lib/sql/model";
import { parseOrRefuse } from "./validation";

test.each([
  [NoteBody, { note: " \n" }, '"note" must not be blank.'],
  [NoteBody, {}, '"note" is missing.'],
  [NoteBody, { note: null }, '"note" must be text.'],
  [NoteBody, { note: "x".repeat(10_001) }, '"note" must have at most 10,000 characters.'],
  [NoteBody, [], "The request must be a JSON object."],
  [BreakerBody, { paused: true, leaseMinutes: 0 }, '"leaseMinutes" must be more than 0.'],
  [BreakerBody, { paused: "yes" }, '"paused" must be true or false.'],
  [BudgetBody, { action: "stop" }, '"action" must be one of: reset, halt, release, cutoff.'],
  [BudgetBody, { action: "cutoff", cutoff: 1.5 }, '"cutoff" must be a whole number.'],
  [
    DecisionBody,
    { verdict: "maybe", cid: "a", until: "noon" },
    '"verdict" must be one of: approve, deny, defer, reply. "until" must be a time with its zone, such as 2026-05-04T10:00:00Z.',
  ],
  [MessageBody, { subject: "a", from: "human" }, 'The request cannot have the field "from".'],
  [
    MessageBody,
    { subject: "a", claims: [{ text: "b", confidence: 85 }] },
    '"claims[0].confidence" must be at most 1.',
  ],
  [
    MessageBody,
    { subject: "a", session: "../up" },
    '"session" is not valid. Use up to 64 letters, digits, _ and -.',
  ],
  [SqlRequest, { sql: "", params: 1 }, '"params" has none of the forms that it may have.'],
])("a wrong body is refused in plain words, case %#", (schema, body, words) => {
  expect(() => parseOrRefuse<unknown>(schema, body)).toThrow(
    expect.objectContaining({ status: 400, message: words }),
  );
});

test("only the first few of many problems are named", () => {
  const body = { subject: "a", flags: Array(8).fill("") };
  expect(() => parseOrRefuse(MessageBody, body)).toThrow(
    /"flags\[4\]" must not be blank\. There are 3 more\.$/,
  );
});
