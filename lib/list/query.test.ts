import { expect, test } from "vitest";
import { MOMENT_FILTERS } from "./moments";
import { parseListQuery } from "./query";

test.each(["at.from", ...MOMENT_FILTERS])("%s reads an offset whose + is not escaped", (name) => {
  const withOffset = (plus) => parseListQuery("flags", `${name}=2026-05-06T12:00:00${plus}02:00`);
  expect(withOffset("+")).toEqual(withOffset("%2B"));
  expect(withOffset("+")).not.toEqual(withOffset("-"));
});
