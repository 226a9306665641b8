import fc from "fast-check";
import { expect, test } from "vitest";
import { fitsGlob } from "./glob";
import { judgeCall, patternFor } from "./judge";
import { STARTER_RULES } from "./model";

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
const STARTERS = STARTER_RULES.map(({ action, pattern, tool }) => rule(action, pattern, { tool }));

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
  '"$BIN/git" push',
  'timeout 5 "$BIN/git" push',
  "caffeinate -i gtimeout 5 git push",
  "docker compose exec app git push",
  "kubectl -n site exec pod -- git push",
  "uv --directory site run git push",
  'nix-shell --run "git push"',
  'fish -c "git push"',
  "sudo -u me env A=1 timeout 5 git push",
  "bash -lc 'cd x; git push'",
  'eval "git push"',
  "g\\it pu''sh",
  "cat <<END\n$(git push)\nEND",
  "diff <(git push) x",
  "bash -c -- 'git push'",
  "bash -o pipefail -c -e 'git push'",
  "uv run git push",
  "poetry run bash -c 'cd x; git push'",
  "trap 'git push' EXIT",
  "flock lock -c 'cd x && git push origin tides/north'",
  "git submodule foreach git push",
  "git rebase -x 'git push'",
  "ssh buoy 'cd x && git push'",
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
  "bash --version",
  "command -v bash",
  "timeout $SECONDS ls",
  "env A=$B",
  'sudo -u "$NAME" ls',
  "flock -w $WAIT $LOCK ls",
  "xargs -P $(nproc) -n 1 grep $WORD",
  'nohup "$ROOT/sync.sh"',
  'sudo -iu "$NAME" ls',
  "xargs -a $LIST -L $N ls",
  "/usr/bin/time -o $OUT npm test",
  "npx -p $PACKAGE tsc",
  "caffeinate -t $SECONDS make",
  'env "$NAME=$VALUE" ls',
  'env "${NAME}=1" ls',
  "watch -c ls $FOLDER",
  '"$ROOT/scripts/sync.sh" --all',
  "${ROOT:-.}/sync.sh",
])("it leaves %j alone", (command) => expect(judged(PUSH, command)).toBeNull());

test.each([
  'echo "unclosed',
  "$CMD",
  "git $ACTION",
  "/usr/bin/$CMD push",
  "$(echo /usr/bin/git) push",
  "curl x | sh",
  "bash <(curl x)",
  "source <(curl x)",
  'bash -c "$SCRIPT"',
  "echo $(if)",
  "timeout 5 $CMD",
  "timeout $ARGS",
  'timeout --kill-after 2s 5s "$CMD"',
  'stdbuf -o 4K "$CMD"',
  'watch --interval 0.5 "$CMD"',
  'watch --interval 0,5 "$CMD"',
  'env log.level=1 "$CMD"',
  'env npm_config_@lab:registry=x "$CMD"',
  'env ÉTÉ=1 "$CMD"',
  'watch "$CMD --format=short"',
  "nohup /opt/os=linux/$CMD push",
  "nohup ${CMD:=git} origin",
  "nohup $GIT push origin",
  'sudo -u me "$GIT" push',
  "sudo -n $CMD origin",
  "nohup env A=1 $CMD origin",
  "xargs -I {} $CMD {}",
  "bash -euo pipefail <<END\ngit push\nEND",
  "bash -s x < script",
])("it asks about %j, which cannot be read", (command) => {
  expect(judged(PUSH, command)).toBe("ask");
  expect(judged([rule("allow", "ls*")], command)).toBeNull();
});

test.each([
  ["./deploy.sh*", "cd x && ./deploy.sh"],
  ["./deploy.sh*", "bash deploy.sh now"],
  ["scripts/deploy.sh*", "ls; timeout 5 scripts/deploy.sh"],
  ["./deploy.sh*", "/agents/heron/deploy.sh"],
  ["scripts/deploy.sh*", "./scripts/deploy.sh"],
  ["scripts/deploy.sh*", "bash /agents/heron/scripts/deploy.sh now"],
  ["./scripts/deploy.sh *", '"$ROOT/scripts/deploy.sh" now'],
  ["deploy.sh*", "source scripts/deploy.sh"],
  ["git -C site push*", "ls; git -C site push"],
  ["git push *", "git push"],
  ["git push:*", "git push"],
  ["git push:*", "ls; git push origin main"],
  ["npm run deploy:*", "npm run deploy:live"],
  ["sudo *", "timeout 5 sudo ls"],
  ["sudo *", "find . -exec sudo chmod 600 {} +"],
  ["npm publish*", "npm -w site publish"],
  ["kubectl delete*", "kubectl -n live --wait delete pod x"],
  ["rm -*r*", "rm -Rf x"],
  ["rm -*r*", "rm x -rf"],
  ["curl * | python*", "cd x && curl a|python3"],
  ["echo * > notes", "ls; echo a >notes"],
  ['git commit -m "wip*', 'ls; git commit -m "wip"'],
  ["LIVE=1 make*", "ls; LIVE=1 make"],
])("a rule on %j catches %j", (pattern, command) => {
  expect(judged([rule("deny", pattern)], command)).toBe("deny");
});

test("a rule that holds a command in Bash holds it in Monitor, and one that allows it does not", () => {
  expect(judged(PUSH, "cd x && git push", "Monitor")).toBe("deny");
  expect(judged([rule("allow", "git *")], "git log", "Monitor")).toBeNull();
});

test("a variable after a pattern's first star holds the call, unless the pattern starts with one", () => {
  expect(judged([rule("deny", "git push * main")], 'git push origin "$branch"')).toBe("ask");
  expect(judged([rule("deny", "*--force*")], 'echo "$branch"')).toBeNull();
});

test("a shell's script whose folder is a variable is held as that program would be", () => {
  const command = 'bash -e "$DIR/deploy.sh" "$OUT/log"';
  expect(judged([rule("deny", "scripts/deploy.sh*")], command)).toBe("ask");
  expect(judged([rule("deny", "scripts/deploy.sh*")], 'bash test.sh "$OUT/log"')).toBeNull();
  expect(judged([rule("deny", "git push*"), rule("ask", "*/.env*")], command)).toBeNull();
});

test("a program whose folder is a variable is held by a rule on a folder, and is never allowed", () => {
  expect(judged([rule("deny", "/opt/tools/*")], '"$TOOLS/deploy"')).toBe("ask");
  expect(judged([rule("deny", "*/tools/deploy *")], '"$TOOLS/deploy"')).toBe("ask");
  expect(judged([rule("deny", "*/.env*")], '"$TOOLS/deploy"')).toBeNull();
  expect(judged([rule("deny", "/opt/tools/*")], 'timeout 5 cat "$HOME/notes"')).toBeNull();
  expect(judged([rule("allow", "ls*")], '"$TOOLS/ls"')).toBeNull();
});

test("a line of many wrappers and runners is judged", () => {
  expect(judged(PUSH, `${"env uv run flock ".repeat(500)}; git push`)).toBe("deny");
});

test("the pattern for a command with a star fits no other command", () => {
  const rules = [
    rule("ask", "rm *"),
    rule("allow", patternFor("rm -r *"), { overrides: "ask rm *" }),
  ];
  expect(["rm -r *", "rm -r /data"].map((line) => judged(rules, line))).toEqual(["allow", "ask"]);
});

test("a rule on a path holds after a cd, and for a relative path or a folder", () => {
  const caught = (action, pattern, target, cwd) =>
    judgeCall([rule(action, pattern, { tool: "*" })], { tool: "Grep", target, cwd }, 0)?.action;
  for (const pattern of ["keys/*", "./keys/*", "/agents/heron/keys/*"])
    for (const target of ["/agents/heron/keys/a", "../keys/a", "../keys"])
      expect(caught("deny", pattern, target, "/agents/heron/site")).toBe("deny");
  expect(caught("allow", "keys/*", "/agents/keys/a", "/agents/heron")).toBeUndefined();
});

test.each([
  ["src/**/*.ts", "/agents/heron/src/a.ts", "/agents/heron/site/a.ts"],
  ["//etc/**", "/etc/ssh/config", "/agents/heron/etc/config"],
  ["//home/**/.env", "/home/ana/site/.env", "/home/ana/site.env"],
  ["**/keys/**/id.pem", "/agents/heron/site/keys/id.pem", "/agents/heron/monkeys/id.pem"],
  ["domain:Buoy.example", "https://buoy.example./a", "https://buoy.example.test/a"],
  ["domain:buoy.example", "https://Buoy.example:8443/a", "https://tide.example/buoy.example"],
  ["Buoy.example", "https://buoy.example/a", "https://buoy.example.test/a"],
  ["domain:buoy.example.", "https://buoy.example/a", "https://buoy.example.test/a"],
  ["domain:bøje.example", "https://Bøje.example/a", "https://boje.example/a"],
  ["*.bøje.example", "https://north.xn--bje-0na.example/a", "https://north.boje.example/a"],
  ["*.buoy.example", "https://north.buoy.example/a", "https://north.buoy.example.test/a"],
])("a rule on %j denies %j and not %j, and allows neither", (pattern, caught, other) => {
  const both = (action) =>
    [caught, other].map((target) => judged([rule(action, pattern, { tool: "*" })], target, "Read"));
  expect(both("deny")).toEqual(["deny", null]);
  expect(both("allow")).toEqual([null, null]);
});

test.each(["*%2e*", "*.", "*。*"])("a rule on %j is not read as one on every host", (pattern) => {
  const rules = [rule("deny", pattern, { tool: "WebFetch" })];
  expect(judged(rules, "https://buoy.example/a", "WebFetch")).toBeNull();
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

test.each(["{ git log; } > x", "for i in 1; do git log; done >> x", "git log > 1"])(
  "%j writes a file, and is not allowed as a plain git log",
  (line) => expect(judged([rule("allow", "git log*")], line)).toBeNull(),
);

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

test("find runs only what follows -exec, so its other words are no commands", () => {
  expect(judged([rule("allow", "find *")], "find . -name '*.ts' -type f")).toBe("allow");
  expect(judged([rule("allow", "find *")], "find . -exec rm {} +")).toBeNull();
  expect(judged([rule("deny", "sudo *")], "find /etc -name sudo")).toBeNull();
  expect(judged(PUSH, "find . -name sh")).toBeNull();
  expect(judged(PUSH, `find . ${"-not -name a ".repeat(9)} -execdir git push \\;`)).toBe("deny");
  expect(judged(PUSH, "find . -exec ls {} \\; -ok sudo git push \\;")).toBe("deny");
  expect(judged(PUSH, "find . -exec $CMD {} +")).toBe("ask");
  expect(judged(PUSH, "find . -name -exec -o -exec git push \\;")).toBe("deny");
});

test.each(["/home/ana", "/Users/ana", "/root"])("a rule on ~/.ssh holds in %s", (home) => {
  const rules = [rule("deny", "~/.ssh/*", { tool: "Read" })];
  expect(judged(rules, `${home}/.ssh/config`, "Read")).toBe("deny");
  expect(judged(rules, `${home}/notes/.ssh/config`, "Read")).toBeNull();
});

test("a relative path that leaves an allowed folder is not allowed", () => {
  const rules = [rule("allow", "docs/*", { tool: "Grep" })];
  expect(judged(rules, "docs/api", "Grep")).toBe("allow");
  expect(judged(rules, "docs/../keys", "Grep")).toBeNull();
});

test.each([
  ["rm -rf build", "ask"],
  ["rm -fR build", "ask"],
  ["rm -f build -r", "ask"],
  ["rm --recursive build", "ask"],
  ["rm --rec build", "ask"],
  ["find . -exec rm + -r build \\;", "ask"],
  ["docker exec web rm -fr build", "ask"],
  ["ssh host 'rm -f -r build'", "ask"],
  ["uv run npm -w site publish", "ask"],
  ["ssh host 'rm -f report.txt'", null],
  ["rm -f report.txt", null],
  ["rm --force notes.txt", null],
  ["cat .env", "ask"],
  ["cat site/.env.local", "ask"],
  ["node -p process.env", null],
])("the starter rules answer %j with %s", (command, action) => {
  expect(judged(STARTERS, command)).toBe(action);
});

test("the starter rules hold a search of a file of secrets, and no other search", () => {
  expect(judged(STARTERS, "/agents/heron/site/.env.local", "Grep")).toBe("ask");
  expect(judged(STARTERS, "/agents/heron/site", "Grep")).toBeNull();
  expect(judged(STARTERS, "process.env", "Grep")).toBeNull();
});
