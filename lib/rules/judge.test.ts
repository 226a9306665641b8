import fc from "fast-check";
import { expect, test } from "vitest";
import { fitsGlob } from "./glob";
import { judgeCall } from "./judge";

const rule = (action, pattern, more = {}) => ({
  id: `${action} ${pattern}`,
  tool: "Bash",
  pattern,
  action,
  until: null,
  overrides: null,
  ...more,
});
const judged = (rules, target, tool = "Bash") =>
  judgeCall(rules, { tool, target, cwd: "/agents/heron" }, 1000)?.action ?? null;
const PUSH = [rule("deny", "git push*")];

test.each([
  "git push",
  "cd x && git push origin main",
  "ls; git  'push' -f",
  "true | /usr/bin/git push",
  "A=1 git -C x -c a=b --no-pager push",
  'echo "$(git push)"',
  "echo `git push`",
  "(git push) &",
  "if true; then\n git push\nfi",
  "f() { git push; }",
  "sudo -u me env A=1 timeout 5 git push",
  "bash -lc 'cd x; git push'",
  'eval "git push"',
  "g\\it pu''sh",
  "cat <<END\n$(git push)\nEND",
  "diff <(git push) x",
])("a rule on git push catches %j", (command) => {
  expect(judged(PUSH, command)).toBe("deny");
});

test.each([
  "git status",
  "echo git push",
  "git commit -m 'git push'",
  "cd $DIR && ls",
  "cat <<'END'\ngit push\nEND",
  "# git push",
  "sh build.sh",
])("it leaves %j alone", (command) => expect(judged(PUSH, command)).toBeNull());

test.each([
  'echo "unclosed',
  "$CMD",
  "git $ACTION",
  "curl x | sh",
  'bash -c "$SCRIPT"',
  "echo $(if)",
])("it asks about %j, which cannot be read", (command) => {
  expect(judged(PUSH, command)).toBe("ask");
  expect(judged([rule("allow", "ls*")], command)).toBeNull();
});

test("the strictest match wins, and a rule that has run out does not count", () => {
  const [allow, ask, deny] = [
    rule("allow", "git *"),
    rule("ask", "git push*"),
    rule("deny", "*--force*"),
  ];
  expect(
    ["git log", "git push", "git push --force"].map((command) =>
      judged([allow, ask, deny], command),
    ),
  ).toEqual(["allow", "ask", "deny"]);
  expect(judged([{ ...deny, until: new Date(999).toISOString() }], "git push --force")).toBeNull();
});

test("a line is allowed only if all of it is", () => {
  const lines = ["git log && git status", "git log && rm x", "git log > x", "git log $(rm x)"];
  expect(lines.map((command) => judged([rule("allow", "git *")], command))).toEqual([
    "allow",
    null,
    null,
    null,
  ]);
});

test("an allowance overrides only the rule that it names, for the commands that it matches", () => {
  const rules = [
    rule("ask", "git push*"),
    rule("ask", "rm *"),
    rule("allow", "git push origin tide*", { overrides: "ask git push*" }),
  ];
  const lines = [
    "git push origin tides",
    "cd x && git push origin tides",
    "git push origin tides; git push origin main",
    "git push origin tides; rm x",
  ];
  expect(lines.map((command) => judged(rules, command))).toEqual(["allow", null, "ask", "ask"]);
});

test("a path matches whole, from the working folder, or by its name", () => {
  for (const pattern of ["/agents/*/keys/.env", "keys/*", ".env*", "**/.env"])
    expect(
      judged(
        [rule("deny", pattern, { tool: "read|Edit" })],
        "/agents/heron/x/../keys/.env",
        "Read",
      ),
    ).toBe("deny");
  expect(judged([rule("deny", "keys/*", { tool: "*" })], "/agents/ibis/keys/a", "Read")).toBeNull();
});

test("a glob agrees with the regular expression that it stands for", () => {
  const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  const property = fc.property(
    textOf("a", "b", "/"),
    textOf("a", "b", "*", "?"),
    (text, pattern) => {
      expect(fitsGlob(text, pattern)).toBe(
        new RegExp(`^${pattern.replaceAll("*", ".*").replaceAll("?", ".")}$`).test(text),
      );
    },
  );
  fc.assert(property, { seed: 3, numRuns: 3000 });
});
