import { expect, test } from "vitest";
import { withActor } from "./words";

test("an actor's name follows a text in one pair of brackets", () => {
  expect(withActor("Fine", "ada")).toBe("Fine (ada)");
  expect(withActor("Fine", "(token)")).toBe("Fine (token)");
  expect(withActor("Fine", "ada (42)")).toBe("Fine (ada (42))");
});
