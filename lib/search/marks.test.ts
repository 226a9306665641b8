import fc from "fast-check";
import { expect, test } from "vitest";
import { finderOf, passageOf } from "./marks";
import { termsOf } from "./terms";

function marked(typed: string, whole: string) {
  const { text, marks } = passageOf(whole, finderOf(termsOf(typed)));
  return marks.map(([start, end]) => text.slice(start, end));
}

test.each([
  ["calib", "Recalibrate the Calibration", ["Calibration"]],
  ["psq-agent", "from psq_agent, not psqagent", ["psq_agent"]],
  ['"state layer"', "state layers and the state layer", ["state layer"]],
  ["resume", "🙂 a re\u0301sume\u0301", ["résumé"]],
  ["校准", "模型校准完成", ["校准"]],
  ["psq", "模型psq完成", ["psq"]],
  ["UserProfile", "superuserprofile, fetchUserProfiles", ["UserProfiles"]],
  ["server", "an observer of HTTPServer", ["Server"]],
  ["a ab", "abc", ["abc"]],
])("%s is marked in %s", (typed, text, expected) => {
  expect(marked(typed, text)).toEqual(expected);
});

test("a long text is cut to where the most terms stand together", () => {
  const filler = "lorem ipsum ".repeat(50);
  const text = `heron ${filler} the heron met an otter ${filler}`;
  expect(passageOf(text, finderOf(termsOf("heron otter"))).text).toMatch(
    /^…\w.* the heron met an otter .*\w…$/,
  );
});

test("marks are in order and within the passage, whatever is typed", () => {
  const text = fc.string({ unit: "binary", maxLength: 300, size: "max" });
  fc.assert(
    fc.property(text, fc.nat(300), (whole, from) => {
      const passage = passageOf(whole, finderOf(termsOf(whole.slice(from, from + 6))));
      const bounds = [0, ...passage.marks.flat(), passage.text.length];
      expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
    }),
    { seed: 7 },
  );
});
