import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { canonicalJson, contentIds } from "./content-id";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const FILE = `{ "z": [1.0, 2, 0.50, 1e-5, null], "a": "é <b> & 😀 \\"1.0\\"\\t", "10": true, "9": {} }`;
const PYTHON = String.raw`{"10":true,"9":{},"a":"\u00e9 <b> & \ud83d\ude00 \"1.0\"\t","z":[1.0,2,0.5,1e-05,null]}`;
const GO = `{"10":true,"9":{},"a":"é \\u003cb\\u003e \\u0026 😀 \\"1.0\\"\\t","z":[1,2,0.5,0.00001,null]}`;

test("gives the id of Python's tools, then that of Go's", () => {
  expect(canonicalJson(FILE)).toBe(PYTHON);
  expect(contentIds(FILE)).toEqual([sha256(PYTHON), sha256(GO)]);
});

test("leaves out an id inside the file, and also accepts the hash with it", () => {
  expect(contentIds('{"message_cid": "x", "a": 1}')).toEqual([
    sha256('{"a":1}'),
    sha256('{"a":1,"message_cid":"x"}'),
  ]);
});

test("hashes NaN and Infinity as Python writes them", () => {
  expect(canonicalJson('{"b": NaN, "a": [-Infinity, Infinity, "NaN"]}')).toBe(
    '{"a":[-Infinity,Infinity,"NaN"],"b":NaN}',
  );
});
