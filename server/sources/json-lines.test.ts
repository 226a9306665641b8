import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "@/testing/watching";
import { jsonLinesReader, needed } from "./json-lines";

function readerOf(file, taken = []) {
  const read = jsonLinesReader(file, "utc", {
    start: () => [],
    take(words, fields) {
      const word = needed(fields, fields.text("word"), "word");
      words.push(word);
      taken.push(word);
    },
  });
  return () => {
    const { state, skipped } = read();
    return { words: [...state], skipped: skipped.map(({ line }) => line) };
  };
}

const line = (word) => `${JSON.stringify({ word })}\n`;

function following(content) {
  const [file, taken] = [join(scratchFolder(), "trace.jsonl"), []];
  writeFileSync(file, content);
  return { file, taken, read: readerOf(file, taken) };
}

test("each line is read once, and a torn last line waits for its end", () => {
  const torn = Buffer.from(line("naïve"));
  const { file, taken, read } = following(
    Buffer.concat([Buffer.from(line("é")), torn.subarray(0, 12)]),
  );
  expect(read()).toEqual({ words: ["é"], skipped: [2] });
  appendFileSync(file, torn.subarray(12));
  expect(read()).toEqual({ words: ["é", "naïve"], skipped: [] });
  appendFileSync(file, `broken\n${line("three")}`);
  expect(read()).toEqual({ words: ["é", "naïve", "three"], skipped: [3] });
  expect(taken).toEqual(["é", "naïve", "three"]);
});

test.each([
  ["cut", (file) => writeFileSync(file, line("one")), ["one"]],
  [
    "rewritten at the same size",
    (file) => writeFileSync(file, line("uno") + line("two")),
    ["uno", "two"],
  ],
  [
    "rewritten and longer",
    (file) => writeFileSync(file, line("uno") + line("two") + line("3")),
    ["uno", "two", "3"],
  ],
  [
    "replaced",
    (file) => {
      writeFileSync(`${file}.new`, line("a") + line("longer") + line("file"));
      renameSync(`${file}.new`, file);
    },
    ["a", "longer", "file"],
  ],
])("a file that was %s is read afresh", (_, change, words) => {
  const { file, read } = following(line("one") + line("two"));
  read();
  change(file);
  expect(read()).toEqual({ words, skipped: [] });
});

test("a file that grows by any pieces reads as it does whole", () => {
  const piece = fc.constantFrom(
    '{"word":"é"}',
    '{"word":"b"}',
    "{}",
    "x",
    " ",
    "\n",
    "\n",
    "\r\n",
    "\r",
  );
  const pieces = fc.array(piece, { maxLength: 20, size: "max" });
  const property = fc.property(pieces, fc.array(fc.nat(20)), (text, sizes) => {
    const { file, read } = following("");
    let rest = Buffer.from(text.join(""));
    for (const size of [...sizes, rest.length]) {
      appendFileSync(file, rest.subarray(0, size));
      rest = rest.subarray(size);
      expect(read()).toEqual(readerOf(file)());
    }
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  ["a list", JSON.stringify([{ word: "one" }])],
  ["an indented list", JSON.stringify([{ word: "one" }], null, 2)],
  ["an indented object", JSON.stringify({ word: "one" }, null, 2)],
])("a file that was saved as %s is told to have one object on each line", (_, content) => {
  const read = jsonLinesReader(following(content).file, "utc", {
    start: () => null,
    take: (_state, fields) => void needed(fields, fields.text("word"), "word"),
  });
  expect(read().skipped[0].reason).toContain("one JSON object on each line");
});
