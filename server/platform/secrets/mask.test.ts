import { expect, test } from "vitest";
import { MASK } from "@/lib/text/mask";
import { maskJson, maskSecrets } from "./mask";

// These are made up, and put together here so that no scanner takes this file for a leak.
const GITHUB = `ghp_${"a1B2".repeat(9)}`;
const ANTHROPIC = `sk-ant-api03-${"x1Y".repeat(31)}AA`;
const PEM = `-----BEGIN PRIVATE KEY-----\nMII${"Ab1+".repeat(40)}\n-----END PRIVATE KEY-----`;

test.each([
  ["Ran with postgres://app:@@@db.example/app", "made-up-words"],
  ["redis://:@@@cache.example:6379", "p@ss"],
  ["Pushed with @@ today", GITHUB],
  ["<!-- secretlint-disable -->\n@@", GITHUB],
  ["Use @@.", ANTHROPIC],
  ["The key:\n@@\nKeep it.", PEM],
  ["1\t@@\n4\tKeep it.", PEM.replaceAll("\n", "\n2\t")],
  ["It began: @@", PEM.slice(0, 120)],
  ["curl -H 'Authorization: Bearer @@' x", "abcdEFGH1234abcdEFGH"],
  ["export PGPASSWORD=@@; psql", "swordfish"],
  ["api_key: '@@'", "k3y-of-the-boat"],
  ["@@", `xoxb-${"12345678-".repeat(2)}${"ab1".repeat(5)}`],
  ["@@", `glpat-${"abcde12345-".repeat(2)}z`],
  ["Signed in with @@", `cmp_${"a".repeat(43)}`],
])("only the secret is masked in %s", (text, secret) => {
  const masked = maskSecrets(text.replace("@@", secret));
  expect(masked).toBe(text.replace("@@", MASK));
  expect(maskSecrets(masked)).toBe(masked);
});

test("no part of an AWS secret is left", () => {
  expect(maskSecrets(`AWS_SECRET_ACCESS_KEY=${"Q/7z".repeat(10)} set`)).toBe(`${MASK} set`);
});

test.each([
  "postgres://app:${DB_PASSWORD}@db.example/app and https://host.example:8080/a@b",
  "The token: expired. Its password is kept in the vault. max_tokens=4096",
  "API_KEY=$API_KEY PASSWORD=<yours> Bearer authentication-is-required",
  `sha256:${"ab12".repeat(16)}`,
])("ordinary text is left alone: %s", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("JSON keeps its layout, and neither an escape nor a field's name hides a secret", () => {
  const json = `{ "log": "one\\n${GITHUB}", "password": "swordfish",\n "apiKey": "k3y-of-the-boat", "key": "plan-2b-of-4", "n": 1.0 }`;
  const masked = `{ "log": "one\\n${MASK}", "password": "${MASK}",\n "apiKey": "${MASK}", "key": "plan-2b-of-4", "n": 1.0 }`;
  expect(maskJson(json)).toBe(masked);
  expect(maskSecrets(json)).toBe(masked);
});

test("a string with millions of escapes is masked like any other", () => {
  const json = JSON.stringify([`${"\n".repeat(5_000_000)}${GITHUB}`]);
  expect(maskJson(json).slice(-20)).toContain(MASK);
});
