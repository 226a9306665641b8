import { expect, test } from "vitest";
import { quoted } from "./fields";

test("an infinite number is not quoted as null, however deep it lies", () => {
  expect(quoted([Infinity, { low: -Infinity }, null, 0.5])).toBe(
    '["Infinity",{"low":"-Infinity"},null,0.5]',
  );
});
