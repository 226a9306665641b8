import { expect, test } from "vitest";
import { numberInWords } from "./number-words";

test("an amount has thousands separators, and keeps all its decimals", () => {
  expect(numberInWords("inputTokens", 1234567)).toBe("1,234,567");
  expect(numberInWords("costUsd", 1234.56789)).toBe("1,234.56789");
});

test.each(["turn", "seq", "entry", "number", "sessionNumber", "resolvedSession", "year"])(
  "%s has no separators",
  (name) => expect(numberInWords(name, 2026)).toBe("2026"),
);
