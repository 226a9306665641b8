import { expect, test } from "vitest";
import { mayChange } from "./effects";

test.each([
  ["for day in 1 2; do echo $day; done >> log", true],
  ["{ date; ls; } > report", true],
  ["sort -o tides tides", true],
  ["sed -n -i 1p tides", true],
  ["uniq tides once", true],
  ["git diff --output=patch", true],
  ["{ date; ls; } 2>&1 > /dev/null", false],
  ["sed -n 1p tides | sort -n | uniq -c", false],
])("whether %j may change something is %j", (line, expected) => {
  expect(mayChange("Bash", line)).toBe(expected);
});
