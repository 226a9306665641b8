import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown";

const htmlOf = (text: string): string => renderToStaticMarkup(createElement(Markdown, { text }));

/** The text as React escapes it, to compare with markup that has lost its tags. */
const escaped = (text: string): string => renderToStaticMarkup(text);

test("every character is drawn, in its order, whatever Markdown makes of it", () => {
  const piece = fc.constantFrom(
    ...["*", "**", "__", "~~", "`", "```sh x\n", "\\", "&amp;", "# ", "> ", "- ", "7. ", "- [x] "],
    ...[
      "[a]",
      "(https://b.example 'c')",
      "!",
      ": d",
      "[^1]",
      "<!--",
      "-->",
      "<b>",
      "www.e.example",
    ],
    ...["|", "|-|-|\n", "---", "\n", "\n\n", "\r\n", "    ", " ", "word", "🙂"],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const text = pieces.join("");
      expect(htmlOf(text).replace(/<[^>]*>/g, "")).toBe(escaped(text.replaceAll("\r\n", "\n")));
    }),
    { seed: 12, numRuns: 500 },
  );
});

test("an invisible character is not taken for a blank, and shifts nothing", () => {
  expect(htmlOf("\ufeffhello")).toMatch(/⟦U\+FEFF⟧<\/mark>hello/);
  for (const text of ["\ufeff", "\u2028", "\v"]) expect(htmlOf(text)).not.toContain("blank");
});

test("a formula and a folder's name are not taken for emphasis", () => {
  expect(htmlOf("load*0.30 + wait*0.25 in __pycache__")).not.toMatch(/<(em|strong)>/);
  expect(htmlOf("It is **urgent**")).toContain("<strong>");
});

test("only web addresses become links, and no image is loaded", () => {
  expect(htmlOf("[a](https://b.example)")).toContain('href="https://b.example"');
  expect(htmlOf("[a](javascript:alert(1)) ![b](https://c.example/d.png)")).not.toMatch(/<(a|img)/);
});
