import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { HOOK_FILES, HOOK_FOLDER } from "@/lib/rules/hook-files";
import { MASK } from "@/lib/text/mask";
import { root } from "@/scripts/root.js";
import { listen } from "@/server/api/http/listen";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";

const OWN_SETTINGS =
  '{\r\n\t"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": []}]}, "model": "é"\r\n}';

function run(program, args, input = "") {
  return new Promise((resolve) => {
    const child = execFile(program, args, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => undefined).end(input);
  });
}

const cli = (...args) => run(process.execPath, [join(root, "dist/cli.js"), "hook", ...args]);

/** A watched agent with the hook installed. `use` runs its command as Claude Code would. */
async function hooked(...options) {
  const [agent, projects] = [createAgent(scratchFolder(), "heron"), scratchFolder()];
  // It is about noon in this zone, so no daily limit starts anew in the middle of a test.
  const hoursWest = new Date().getUTCHours() - 12;
  const timezone = `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
  const live = await watching(agent.folder, { transcripts: [projects], timezone });
  const { url, call } = await apiOn(live.engine);
  const { key } = (await call("POST keys", { name: "heron", role: "reporter" })).json;
  const settings = agent.write(".claude/settings.local.json", OWN_SETTINGS);
  expect(await cli("install", agent.folder, "--url", url, "--key", key, ...options)).toMatchObject({
    code: 0,
    stderr: "",
  });
  const { command } = JSON.parse(readFileSync(settings, "utf8")).hooks.PreToolUse[1].hooks[0];

  async function use(line, id = "toolu_1", more = {}) {
    const input = {
      session_id: "tide",
      tool_use_id: id,
      tool_name: "Bash",
      tool_input: { command: line },
      cwd: agent.folder,
      ...more,
    };
    const { code, stdout, stderr } = await run("sh", ["-c", command], JSON.stringify(input));
    const { hookSpecificOutput, ...rest } = JSON.parse(stdout || "{}");
    const { hookEventName, ...decision } = hookSpecificOutput ?? {};
    return code === 0 ? { ...rest, ...decision } : { code, stderr };
  }
  async function decide(body) {
    await expect.poll(() => live.total("approvals", "status=pending")).toBe(1);
    const [{ id, cid, toolCall }] = live.all("approvals", "status=pending");
    expect(toolCall).toBe(true);
    return (await call(`POST approvals/${id}/decision`, { cid, ...body })).status;
  }
  const rule = async (body) => (await call("POST rules", { tool: "Bash", ...body })).json;
  const pointAt = (address) => {
    const file = join(agent.folder, HOOK_FOLDER, HOOK_FILES.settings);
    writeFileSync(
      file,
      JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), url: address }),
    );
  };
  const transcript = transcriptWriter({
    projects,
    cwd: agent.folder,
    session: "tide",
    startsAt: Date.now() + 1,
  });
  return { ...live, agent, url, key, call, settings, use, decide, rule, pointAt, transcript };
}

const denied = (words) => ({
  permissionDecision: "deny",
  permissionDecisionReason: expect.stringContaining(words),
});

test("it is installed beside the agent's own hooks, out of git's sight, and undone exactly", async () => {
  const { agent, url, key, settings, all } = await hooked();
  await cli("install", agent.folder, "--url", url, "--key", key);
  expect(JSON.parse(readFileSync(settings, "utf8")).hooks.PreToolUse).toHaveLength(2);
  await expect.poll(() => all("agents")[0].enforcement).toMatchObject({ unseenCalls: 0 });
  await run("git", ["-C", agent.folder, "init"]);
  expect(
    (
      await run("git", [
        "-C",
        agent.folder,
        "grep",
        "--untracked",
        "-l",
        "-e",
        key,
        "-e",
        "hook.cjs",
      ])
    ).stdout,
  ).toBe(".claude/settings.local.json\n");
  expect(readFileSync(settings, "utf8")).not.toContain(key);

  await cli("uninstall", agent.folder);
  expect([readdirSync(dirname(settings)), readFileSync(settings, "utf8")]).toEqual([
    ["settings.local.json"],
    OWN_SETTINGS,
  ]);
  await expect.poll(() => all("agents")[0].enforcement).toBeNull();

  const bare = scratchFolder();
  for (const [address, given, why] of [
    [url, "wrong", "key is unknown"],
    [url, `${key.slice(0, 9)}…`, "the whole key"],
    [url, "", "the whole key"],
    [url.replace("http", "https"), key, "does not speak TLS"],
    [`${url}/operations/rules`, key, "without a page's path"],
  ])
    expect((await cli("install", bare, "--url", address, "--key", given)).stderr).toContain(why);
  expect(readdirSync(bare)).toEqual([]);
});

test("each held call gets its own verdict, which goes to the hook and not to the agent's folder", async () => {
  const { agent, use, decide, rule, call, all } = await hooked();
  const { id } = await rule({ pattern: "git push*", action: "ask", agent: "Heron" });
  await rule({ action: "deny", agent: "ibis" });
  expect(await use("ls")).toEqual({});

  const edit = { verdict: "approve", input: { command: "git push origin tides" } };
  expect(await Promise.all([use("cd x && git push"), decide(edit)])).toMatchObject([
    { permissionDecision: "allow", updatedInput: edit.input },
    200,
  ]);
  const title = "Approved with an edit: Bash: cd x && git push";
  expect(all("audit", "action=verdict.given")).toMatchObject([{ summary: title }]);
  expect(all("followups")).toMatchObject([{ subject: title }]);
  expect(all("approvals")[0].outcome.summary).toMatch(/^Approved with an edit by /);
  expect(
    await Promise.all([use("cd x && git push"), decide({ verdict: "deny", reason: "Not today" })]),
  ).toEqual([denied("Not today"), 200]);
  expect(existsSync(join(agent.folder, "transport"))).toBe(false);

  expect((await call(`DELETE rules/${id}`)).status).toBe(204);
  expect(await use("git push")).toEqual({});
});

test("a held call leaves the inbox when a pause or a new rule refuses it", async () => {
  const { use, rule, call, all, total } = await hooked();
  async function heldUntil(line, act) {
    const answer = use(line);
    await expect.poll(() => total("approvals", "status=pending")).toBe(1);
    await act();
    await expect.poll(() => total("approvals", "status=pending")).toBe(0);
    return answer;
  }
  await rule({ pattern: "git push*", action: "ask" });
  const pause = () => call("POST breaker", { paused: true, agent: "heron" });
  expect(await heldUntil("git push", pause)).toMatchObject({ continue: false });
  await call("POST breaker", { paused: false, agent: "heron" });
  const forbid = () => rule({ pattern: "git push -f*", action: "deny" });
  expect(await heldUntil("git push -f", forbid)).toEqual(denied("git push -f*"));
  expect(all("approvals")).toMatchObject([{ status: "denied" }, { status: "denied" }]);
  await expect.poll(() => all("followups").map(({ status }) => status)).toEqual(["taken", "taken"]);
});

test("a new rule denies a held call that was deferred", async () => {
  const { use, rule, decide, total } = await hooked("--hold-minutes", "0.5");
  await rule({ pattern: "git push*", action: "ask" });
  const held = use("git push -f");
  await decide({ verdict: "defer" });
  await rule({ pattern: "git push -f*", action: "deny" });
  await expect.poll(() => total("approvals", "status=denied")).toBe(1);
  expect(await held).toEqual(denied("git push -f*"));
});

test("an edit cannot get round a rule that denies, or one that requires two operators", async () => {
  const { use, rule, decide } = await hooked();
  await rule({ pattern: "git push -f*", action: "deny" });
  await rule({ pattern: "npm publish*", action: "ask", twoOperators: true });
  const editTo = (command) => decide({ verdict: "approve", input: { command } });
  // The first rule may match this command, so a person decides on it.
  const held = use("git push $FLAGS");
  expect(await editTo("git push -f")).toBe(409);
  expect(await editTo("npm publish")).toBe(409);
  expect(await editTo("git push")).toBe(200);
  expect(await held).toMatchObject({ updatedInput: { command: "git push" } });
});

test("a rule that comes just after an approval still stops the call", async () => {
  const { use, pointAt } = await hooked();
  const checked = (action) => ({
    rules: [{ id: action, tool: "Bash", pattern: null, action, until: null }],
    words: [],
  });
  const approved = { status: "approved", answer: { payload: {} } };
  const answers = [checked("ask"), {}, approved, checked("deny")];
  const server = createServer((_, response) => response.end(JSON.stringify(answers.shift())));
  onTestFinished(() => server.close().closeAllConnections());
  pointAt(await listen(server, { host: "127.0.0.1", port: 0 }));
  expect(await use("git push")).toEqual(denied("forbids"));
});

test("rules judge a held call as it is, and not with its secrets masked", async () => {
  const { use, rule, decide, call, all } = await hooked();
  await rule({ pattern: "*secret*", action: "deny" });
  await rule({ pattern: "*://ana:slack-*", action: "ask", twoOperators: true });
  const held = use("git push https://ana:slack-water-9@git.example");
  expect(await decide({ verdict: "approve" })).toBe(200);
  const [{ id, cid, status }] = all("approvals");
  expect(status).toBe("pending");
  const { key } = (await call("POST keys", { name: "bo", role: "operator" })).json;
  await call(`POST approvals/${id}/decision`, { cid, verdict: "approve" }, key);
  expect(await held).toEqual({ permissionDecision: "allow" });
});

test("a secret in the first of two approvals is masked for those who cannot give the second", async () => {
  const { use, rule, decide, call, all } = await hooked();
  await rule({ action: "ask", twoOperators: true });
  const held = use("git push");
  const input = { command: "git push https://ana:slack-water-9@git.example" };
  await decide({ verdict: "approve", input });
  const inputFor = async (key) =>
    (await call(`GET approvals/${all("approvals")[0].id}/plan`, undefined, key)).json.twoOperators
      .input;
  expect(await inputFor(null)).toEqual({ command: `git push https://ana:${MASK}@git.example` });
  expect(await inputFor(undefined)).toEqual(input);
  await decide({ verdict: "deny", reason: "No" });
  await held;
});

test("a call that nobody decides on is refused", async () => {
  const { use, rule } = await hooked("--hold-minutes", "0.02");
  await rule({ action: "ask" });
  expect(await use("ls")).toEqual(denied("Nobody decided"));
});

test("a pause and a daily limit each end the run, and words are passed on once", async () => {
  const { use, call, rule, transcript, all } = await hooked();
  await call("POST breaker", { paused: true, agent: "heron", reason: "Storm" });
  expect(await use("ls")).toMatchObject({ continue: false, ...denied("Storm") });
  await call("POST breaker", { paused: false, agent: "heron" });

  transcript.call("Bash", { command: "ls" }, null);
  await expect.poll(() => all("agents")[0].doing).not.toBeNull();
  await call(`POST runs/${all("runs")[0].id}/words`, { text: "Use the north gauge" });
  for (const caller of [{ agent_id: "helper" }, {}])
    expect([await use("ls", "toolu_1", caller), await use("ls", "toolu_1", caller)]).toEqual([
      { additionalContext: expect.stringContaining("north gauge") },
      {},
    ]);
  expect(await use("ls", "toolu_1", { agent_id: "later" })).toEqual({});

  const limit = await rule({ tool: "*", action: "deny", dailyUsd: 0.03 });
  expect(await use("ls")).toEqual({});
  expect(all("agents")[0].status).toBe("nominal");
  transcript.reply("Done");
  await expect.poll(() => all("runs")[0].calls).toBe(2);
  expect(await use("ls")).toMatchObject({ continue: false, ...denied("daily limit is $0.03") });
  await expect
    .poll(() => all("agents"))
    .toMatchObject([{ status: "degraded", reason: expect.stringContaining("limit is $0.03") }]);
  await call(`DELETE rules/${limit.id}`);
  expect(all("agents")[0].status).toBe("nominal");
});

test("a plain project's runs go back to its own agent after a merge and a split", async () => {
  const { url, call, all, transcript } = await hooked();
  const [project, projects] = [scratchFolder(), dirname(dirname(transcript.file))];
  const { key } = (await call("POST keys", { name: "wren", role: "reporter" })).json;
  const install = () => cli("install", project, "--url", url, "--key", key);
  await install();
  await expect.poll(() => all("agents")).toHaveLength(2);
  await call("POST agents/wren/naming", { action: "merge", other: "heron" });
  expect((await install()).stdout).toContain("as heron");
  transcriptWriter({ projects, cwd: project, session: "ebb", startsAt: Date.now() }).reply("Done");
  await expect.poll(() => all("runs")).toMatchObject([{ agent: "heron" }]);

  await call("POST agents/heron/naming", { action: "split", other: "wren" });
  await expect.poll(() => all("runs")).toMatchObject([{ agent: "wren" }]);
});

test.for([
  ["refusing", (_, response) => response.writeHead(401).end()],
  ["slow", () => undefined],
  ["down", null],
])(
  "with the server %s, a held call does not run, and others go by the last rules seen",
  async ([, answer]) => {
    const { use, rule, pointAt } = await hooked();
    await rule({ pattern: "git push*", action: "ask" });
    await rule({ pattern: "rm *", action: "deny" });
    await use("ls");
    const server = createServer(answer ?? undefined);
    pointAt(await listen(server, { host: "127.0.0.1", port: 0 }));
    const close = () => server.close().closeAllConnections();
    if (answer) onTestFinished(close);
    else close();
    expect(await Promise.all([use("ls"), use("rm x"), use("git push")])).toEqual([
      {},
      denied("forbids"),
      denied("could not be asked"),
    ]);
  },
);

test.for([
  [
    "Compositor",
    "application/problem+json",
    '{"detail":"No \\"tide\\", sorry."}',
    'No "tide", sorry.',
  ],
  ["a proxy", "text/html", "<h1>Forbidden</h1>", "it answered 403"],
])("a held call that %s refuses is told why", async ([, type, body, why]) => {
  const { use, rule, pointAt } = await hooked();
  await rule({ action: "ask" });
  await rule({ pattern: "rm *", action: "deny" });
  await use("rm x");
  const server = createServer((_, response) =>
    response.writeHead(403, { "content-type": type }).end(body),
  );
  onTestFinished(() => server.close().closeAllConnections());
  pointAt(await listen(server, { host: "127.0.0.1", port: 0 }));
  expect(await use("git push")).toEqual(denied(`could not be asked: ${why}`));
});

test("a hook whose key is revoked hears of no pause, so its agent is not shown as enforced", async () => {
  const { use, call, all } = await hooked();
  await expect.poll(() => all("agents")[0].enforcement).not.toBeNull();
  await call("DELETE keys/heron");
  await call("POST breaker", { paused: true, agent: "heron" });
  expect(await use("ls")).toEqual({});
  await expect.poll(() => all("agents")[0].enforcement).toBeNull();
});

test("a broken or missing hook lets nothing run, and says why", async () => {
  const { agent, use } = await hooked();
  for (const file of [HOOK_FILES.settings, HOOK_FILES.script]) {
    rmSync(join(agent.folder, HOOK_FOLDER, file));
    expect(await use("ls")).toEqual({
      code: 2,
      stderr: expect.stringContaining("this call does not run"),
    });
  }
});

test("an agent warns of calls that ran without passing its hook", async () => {
  const { use, transcript, all } = await hooked();
  await use("ls", "toolu_tide_1");
  transcript.call("Bash", { command: "ls" });
  transcript.call("Bash", { command: "ls" });
  await expect
    .poll(() => all("agents")[0])
    .toMatchObject({
      status: "degraded",
      enforcement: { unseenCalls: 1 },
      reason: expect.stringContaining("never saw"),
    });
});

test("a log that cannot be read is named, and is not taken to mean that calls were missed", async () => {
  const { agent, transcript, all } = await hooked();
  // A link to itself cannot be read even by root, for whom permissions do not count.
  symlinkSync("seen", join(agent.folder, HOOK_FOLDER, "seen"));
  transcript.call("Bash", { command: "ls" });
  await expect
    .poll(() => all("skipped").map(({ reason }) => reason))
    .toContainEqual(expect.stringContaining("The hook's log of this run cannot be read"));
  await expect.poll(() => all("agents")[0].enforcement).toMatchObject({ unseenCalls: 0 });
});

test("a rule that makes no sense is refused, and a preview names the past calls that one would catch", async () => {
  const { call, transcript, total } = await hooked();
  for (const odd of [
    { action: "maybe" },
    { until: "2020-01-01T00:00:00Z" },
    { dailyUsd: 5 },
    { overrides: "none" },
    { patern: "x" },
    { tool: "Bash(git push:*)" },
    { tool: "Edit, Write" },
    { tool: "|" },
    { pattern: `curl -u ana:${MASK} *` },
  ])
    expect((await call("POST rules", { tool: "Bash", action: "ask", ...odd })).status).toBe(400);
  expect(total("rules")).toBe(0);
  for (const command of [`git commit -m "${"tide ".repeat(300)}"`, "cd x && git push"])
    transcript.call("Bash", { command });
  await expect
    .poll(async () => (await call("GET rules/preview?tool=Bash&pattern=git+push*")).json)
    .toMatchObject({ examined: 2, total: 1, items: [{ target: "cd x && git push" }] });
});
