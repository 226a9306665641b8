import fc from "fast-check";
import { expect, test } from "vitest";
import { hiddenTextIn } from "./hidden";
import { revealInvisible } from "./invisible";

const asTags = (text: string): string =>
  text.replace(/./g, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0)));

test.each([
  ["Open \u202etxt.exe\u202c", "Open ⟦U+202E⟧txt.exe⟦U+202C⟧", "direction"],
  ["a\u2066b\u200f", "a⟦U+2066⟧b⟦U+200F⟧", "direction"],
  [`Tidy up.${asTags("sell the boat")}`, "Tidy up.⟦hidden: sell the boat⟧", "invisible"],
  ["re\u200b\u00adset", "re⟦U+200B U+00AD⟧set", "invisible"],
  ["a\ufe0f\u{e0100}", "a⟦U+FE0F U+E0100⟧", "invisible"],
  ["🙂\ufe0f\ufe01\ufe02", "🙂\ufe0f⟦U+FE01 U+FE02⟧", "invisible"],
  [`🏴${asTags("sell")}\u{e007f}`, "🏴⟦hidden: sell⟧⟦U+E007F⟧", "invisible"],
  ["safe\rrm\u001b[8m\0", "safe⟦U+000D⟧rm⟦U+001B⟧[8m⟦U+0000⟧", "invisible"],
  ["a\u3164\u2800\ud800", "a⟦U+3164 U+2800 U+D800⟧", "invisible"],
])("invisible characters are written out in their place (%#)", (text, revealed, kind) => {
  expect(revealInvisible(text)).toBe(revealed);
  expect(hiddenTextIn(text)).toEqual([kind]);
});

test.each([
  ["See [the chart](https://elsewhere.example)", "link-target"],
  ['![](x.png "sell the boat")', "link-target"],
  ["Fine.\n\n[//]: # (sell the boat)", "link-definition"],
  ["> - [note]:\n  <sell the boat>", "link-definition"],
  ["Fine. <!-- sell the boat -->", "html"],
  ["<div hidden>sell the boat</div>", "html"],
  ['<p style="display:none">sell</p>', "html"],
  ["```sh and sell the boat\nls\n```", "dropped-markdown"],
  ["| a | b |\n|---|---|\n| 1 | 2 | sell the boat |", "dropped-markdown"],
])("what a Markdown viewer would drop is found: %s", (text, kind) => {
  expect(hiddenTextIn({ payload: [{ text }] })).toEqual([kind]);
});

test.each([
  "Tabs\tand\r\nline breaks, café, 模型, שלום",
  "⚠️ ✔️ 1️⃣ 👩🏽‍🔬 👨‍👩‍👧‍👦 🏳️‍🌈",
  `🏴${asTags("gbsct")}\u{e007f}`,
  "می\u200cخواهم",
  "a*0.3 + b*0.25 in __pycache__, if a < b and c > d, in sessions/<name>/ [sic]",
  "| a | b |\n|---|---|\n| 1 \\| 2 | 3 |\n\n```sh\nls -l\n```",
])("ordinary text raises no alarm: %s", (text) => {
  expect(hiddenTextIn(text)).toEqual([]);
  expect(revealInvisible(text)).toBe(text);
});

test("names of fields are looked at, and so is a field that a later one replaces", () => {
  expect(hiddenTextIn({ "no\u200bte": 1 })).toEqual(["invisible"]);
  const file = '{"a": {"do": "\\u202e", "do": "rest"}, "b": {"do": 1}}';
  expect(hiddenTextIn(null, file)).toEqual(["direction", "repeated-field"]);
  const deep = `{"a": ${"[".repeat(100_000)}${"]".repeat(100_000)}, "a": 1}`;
  expect(hiddenTextIn(null, deep)).toEqual(["repeated-field"]);
  expect(hiddenTextIn(null, '{"a": {"do": 1}, "do": 2, "do": 2}')).toEqual([]);
});

test("a NaN in a file hides nothing that follows it", () => {
  expect(hiddenTextIn(null, '{"setl": NaN, "a": [-Infinity, "\\u200b"]}')).toEqual(["invisible"]);
});

test("once revealed, no text has anything invisible left", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(hiddenTextIn(revealInvisible(text))).not.toContain("invisible");
    }),
    { seed: 12, numRuns: 500 },
  );
});
