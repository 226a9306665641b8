import { expect, test } from "vitest";
import { checkInvariants } from "./rules";

/** Each word is `TYPE:actor@instant`, with `^tier` where it has one. */
const eventsOf = (text) =>
  text.split(" ").map((word) => {
    const [type, actor, instant, tier] = word.split(/[:@^]/);
    return { type, actor, instant: Number(instant), riskTier: tier ? Number(tier) : null };
  });

test.each([
  ["PROPOSE:a@1^2", "n/a n/a pass n/a"],
  ["PROPOSE:a@1^1 VERIFY:b@2 COMMIT:a@3", "n/a pass pass n/a"],
  ["PROPOSE:a@1 VERIFY:a@2 COMMIT:a@3 VERIFY:b@4 ACCEPT:b@5^2", "fail fail pass n/a"],
  ["COMMIT:a@2 HUMAN_APPROVED:h@2 VERIFY:b@2 ESCALATE:a@1^3", "pass pass pass pass"],
  ["ESCALATE:a@1^2 COMMIT:a@2 HUMAN_APPROVED:h@3 COMMIT:a@4", "fail fail pass fail"],
  ["ESCALATE:a@1", "n/a n/a pass pass"],
  [`${"ACCEPT:a@1 ".repeat(5)}ACCEPT:b@2 REJECT:a@3`, "n/a n/a pass n/a"],
  [`${"ACCEPT:a@1 ".repeat(5)}ACCEPT:a@2`, "n/a n/a fail n/a"],
])("%s gives %s", (events, results) => {
  expect(
    checkInvariants(eventsOf(events))
      .checks.map(({ result }) => result)
      .join(" "),
  ).toBe(results);
});

test("points at the first commit, and at the sixth repeat", () => {
  const { checks } = checkInvariants(
    eventsOf(`COMMIT:a@9 COMMIT:a@2^2 ${"CLARIFY:b@3 ".repeat(7)}PROPOSE:a@1`),
  );
  expect(checks.map(({ offending }) => offending)).toEqual([1, 1, 7, null]);
});
