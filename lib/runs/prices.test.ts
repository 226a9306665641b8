import { expect, test } from "vitest";
import { contextWindowOf } from "./prices";

test("an operator's price keeps the model's listed window, unless it gives another", () => {
  const model = "claude-haiku-4-5";
  expect(contextWindowOf(model, { [model]: { input: 1, output: 2 } })).toBe(200_000);
  expect(contextWindowOf(model, { [model]: { input: 1, output: 2, contextWindow: 9 } })).toBe(9);
  expect(contextWindowOf("mine", { mine: { input: 1, output: 2 } })).toBeUndefined();
});
