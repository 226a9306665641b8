import { expect, test } from "vitest";
import { contextWindowOf, priceOf } from "./prices";

test("an operator's price keeps the model's listed window, unless it gives another", () => {
  const model = "claude-haiku-4-5";
  expect(contextWindowOf(model, { [model]: { input: 1, output: 2 } })).toBe(200_000);
  expect(contextWindowOf(model, { [model]: { input: 1, output: 2, contextWindow: 9 } })).toBe(9);
  expect(contextWindowOf("mine", { mine: { input: 1, output: 2 } })).toBeUndefined();
});

test.each(["m-20240806", "m-2024-08-06", "m@20240806", "m-20240806[1m]"])(
  "%s has the price of the model without the date",
  (model) => {
    const price = { input: 1, output: 2 };
    expect(priceOf(model, { m: price })).toBe(price);
  },
);
