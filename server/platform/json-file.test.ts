import { expect, test } from "vitest";
import { decode, MAX_FILE_BYTES, parseJson, readJsonFile } from "./json-file";

const TEXT = '{"a": "café — “x”"}';

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${TEXT}`)],
])("decodes %s", (_, bytes) => {
  expect(decode(bytes)).toBe(TEXT);
});

test.each([
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16 without a mark", Buffer.from('{"a": 1}', "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from('{"a": "caf\xe9"}', "latin1")],
])("says that %s is not UTF-8", (_, bytes) => {
  expect(() => parseJson(decode(bytes))).toThrow("not UTF-8");
});

test.each([
  [" \n", "it is empty"],
  ['{"a": 1', "it ends too early"],
  ['{\r\n"a": +1}', "a plus sign before a number at line 2, column 6"],
  ['{"a": NaN, "b": +1}', "a plus sign before a number at line 1, column 17"],
  ['{"a": 1,}', "trailing comma"],
  ["// note\n{}", "a comment"],
  ["```json\n{}\n```", "a Markdown fence"],
  ['{\n<<<<<<< HEAD\n"a": 1}', "it holds a merge conflict"],
  ["[".repeat(101) + "]".repeat(101), "it nests deeper than 100 levels"],
  ["[".repeat(200_000), "nests deeper than 100 levels"],
])("names the fault in broken JSON (%#)", (text, cause) => {
  expect(() => parseJson(text)).toThrow(cause);
});

test("refuses an oversized file without opening it", () => {
  expect(() => readJsonFile("no-such-file.json", MAX_FILE_BYTES + 1)).toThrow("larger than 8 MB");
});

test("reads the numbers that only Python writes as words, and leaves text alone", () => {
  const { value } = parseJson('{"a": [NaN, Infinity, -Infinity], "b": "say \\"NaN\\", NaN"}');
  expect(value).toEqual({ a: ["NaN", "Infinity", "-Infinity"], b: 'say "NaN", NaN' });
});
