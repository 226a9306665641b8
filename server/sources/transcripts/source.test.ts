import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { isLive } from "@/lib/model/kinds/runs";
import { HOOK_FILES, HOOK_FOLDER } from "@/lib/rules/hook-files";
import { MASK } from "@/lib/text/mask";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";

const START = Date.parse("2026-05-04T04:59:58Z");
const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const RUNS_TABLE =
  "CREATE TABLE deliberation_log (id INTEGER PRIMARY KEY, event_id, prompt, status, exit_code, error, cost, duration_ms, started_at)";

function mesh() {
  const [agent, projects] = [createAgent(scratchFolder(), "heron"), scratchFolder()];
  const run = (session, more = {}) =>
    transcriptWriter({ projects, cwd: agent.folder, session, startsAt: START, ...more });
  async function watch(more = {}) {
    const live = await watching(agent.folder, { transcripts: [projects], ...more });
    const { call } = await apiOn(live.engine);
    return {
      ...live,
      call,
      usage: async (by = "agent") => (await call(`GET usage?by=${by}`)).json,
    };
  }
  return { agent, projects, run, watch };
}

const linesOf = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a model call counts once across its blocks, a fork and a subagent, and days are the agents'", async () => {
  const { run, watch } = mesh();
  const parent = run("tide");
  parent.prompt("Read the gauge");
  const starter = parent.call("Agent", { prompt: "Look" }, "Seen");
  const [, first] = linesOf(parent.file);
  parent.line({
    ...first,
    message: {
      ...first.message,
      content: [],
      usage: { ...first.message.usage, output_tokens: 1200 },
    },
  });
  parent.reply("Done");

  const fork = run("fork", { startsAt: START + 3_600_000 });
  for (const line of linesOf(parent.file)) fork.line({ ...line, sessionId: "fork" });
  fork.prompt("Again");
  fork.reply("Done again");

  const helper = run("helper", { startsAt: START + 1500 });
  helper.call("Bash", { command: "ls" }, "gauge.csv");
  const subagents = parent.file.replace(".jsonl", "/subagents");
  mkdirSync(subagents, { recursive: true });
  renameSync(helper.file, join(subagents, "agent-1.jsonl"));
  writeFileSync(join(subagents, "agent-1.meta.json"), JSON.stringify({ toolUseId: starter }));

  const { usage, all, call } = await watch();
  expect(await usage("day")).toMatchObject({
    ...{
      calls: 4,
      inputTokens: 4000,
      outputTokens: 1800,
      cacheReadTokens: 50_000,
      cacheWriteTokens: 16_000,
      costUsd: 0.114,
    },
    groups: [
      { key: "2026-05-03", calls: 2 },
      { key: "2026-05-04", calls: 2 },
    ],
  });
  expect((await usage("prompt")).groups).toMatchObject([
    { key: "Read the gauge", calls: 3 },
    { key: "Again", calls: 1 },
  ]);
  const runs = all("runs");
  expect(runs).toMatchObject([
    { sessionId: "fork", calls: 1, toolCalls: 0, at: "2026-05-04T06:00:03.000Z" },
    {
      sessionId: "tide",
      agent: "heron",
      calls: 3,
      toolCalls: 2,
      status: "completed",
      changedNothing: true,
    },
  ]);
  expect(
    (await call(`GET runs/${runs[1].id}/timeline`)).json.steps.map(
      ({ type, depth, call: tool }) => [tool?.tool ?? type, depth],
    ),
  ).toEqual([
    ["prompt", 0],
    ["Agent", 0],
    ["Bash", 1],
    ["reply", 0],
  ]);
});

test("a workflow's agents count towards their run, also when they start while it is watched", async () => {
  const { run, watch } = mesh();
  const parent = run("tide");
  parent.call("Workflow", { script: "" });
  const { all } = await watch();
  const helper = run("helper", { projects: scratchFolder() });
  helper.call("Bash", { command: "ls" });
  const folder = parent.file.replace(".jsonl", "/subagents/workflows/wf_1");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "journal.jsonl"), '{"type":"launched","inputSha256":"0e"}\n');
  renameSync(helper.file, join(folder, "agent-1.jsonl"));
  await expect.poll(() => all("runs")).toMatchObject([{ calls: 2, toolCalls: 2 }]);
});

test("subagents under one call are in the order of their starts, and all their steps are counted", async () => {
  const { run, watch } = mesh();
  const parent = run("tide");
  parent.call("Workflow", { script: "" });
  const folder = parent.file.replace(".jsonl", "/subagents");
  mkdirSync(folder, { recursive: true });
  for (const [place, replies] of [3001, 1].entries()) {
    const helper = run(`helper-${place}`, { startsAt: START + (place + 1) * 60_000 });
    for (let n = 0; n < replies; n++) helper.reply(`Helper ${place}`);
    renameSync(helper.file, join(folder, `agent-${place}.jsonl`));
  }
  const { all, call } = await watch();
  const { steps, notes } = (await call(`GET runs/${all("runs")[0].id}/timeline`)).json;
  expect(steps.slice(-2).map(({ text }) => text)).toEqual(["Helper 0", "Helper 1"]);
  expect(notes).toEqual(["Only the last 3,000 of 3,003 steps are shown."]);
});

test("fast mode, inference in the US and web searches cost more, by a call's last line", async () => {
  const { run, watch } = mesh();
  const extras = {
    fast: { speed: "fast" },
    searches: { server_tool_use: { web_search_requests: 3 } },
    us: { inference_geo: "us" },
    plain: { speed: "standard", inference_geo: "" },
  };
  for (const [id, extra] of Object.entries(extras)) {
    const writer = run(id);
    writer.prompt(id);
    writer.line({ type: "user", isCompactSummary: true, message: { content: "A summary" } });
    for (const output_tokens of [1, 1000]) {
      const usage = { input_tokens: 1000, output_tokens, ...extra };
      writer.line({ type: "assistant", message: { id, model: "claude-opus-4-6", usage } });
    }
  }
  expect((await (await watch()).usage("prompt")).groups).toMatchObject([
    { key: "fast", costUsd: 0.18 },
    { key: "searches", costUsd: 0.06 },
    { key: "us", costUsd: 0.033 },
    { key: "plain", costUsd: 0.03 },
  ]);
});

test("an unknown price is no data, unless a setting or the program gives one", async () => {
  const { run, watch } = mesh();
  const totals = (model, hasUnknownModelCost) => ({
    type: "cost-state",
    hasUnknownModelCost,
    modelUsage: {
      [model]: {
        inputTokens: 1000,
        outputTokens: 200,
        cacheReadInputTokens: 10_000,
        cacheCreationInputTokens: 4000,
        costUSD: 0.5,
      },
    },
  });
  for (const model of ["guessed", "stated", "set"]) {
    const writer = run(model, { model });
    writer.reply("Done");
    if (model !== "set") writer.line(totals(model, model === "guessed"));
  }
  const { usage } = await watch({
    prices: { set: { input: 10, output: 0, cacheRead: 0, cacheWrite: 0 } },
  });
  expect(await usage("model")).toMatchObject({
    costUsd: 0.51,
    unpricedCalls: 1,
    groups: [
      { key: "stated", costUsd: 0.5 },
      { key: "set", costUsd: 0.01 },
      { key: "guessed", costUsd: null },
    ],
  });
});

test("a run is matched through a symlink, a subfolder and a worktree, and otherwise has no agent", async () => {
  const { agent, run, watch } = mesh();
  const [link, worktree] = [join(scratchFolder(), "link"), scratchFolder()];
  symlinkSync(agent.folder, link);
  writeFileSync(join(worktree, ".git"), `gitdir: ${agent.folder}/.git/worktrees/tides\n`);
  const places = {
    link,
    below: join(agent.folder, "gone", "too"),
    worktree,
    other: `${agent.folder}-2`,
  };
  for (const [session, cwd] of Object.entries(places)) run(session, { cwd }).reply("Done");
  const { all } = await watch();
  expect(
    Object.fromEntries(all("runs").map(({ sessionId, agent: name }) => [sessionId, name])),
  ).toEqual({ link: "heron", below: "heron", worktree: "heron", other: null });
});

test("a run outside every watched folder belongs to the agent whose hook is installed there", async () => {
  const { agent, run, watch } = mesh();
  const [project, worktree] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(worktree, ".git"), `gitdir: ${project}/.git/worktrees/tides\n`);
  const nested = join(agent.folder, "tools");
  const places = { project, below: join(project, "src"), worktree, nested };
  for (const [session, cwd] of Object.entries(places)) run(session, { cwd }).reply("Done");
  const { all } = await watch();
  const owners = () => Object.fromEntries(all("runs").map((each) => [each.sessionId, each.agent]));
  expect(owners()).toEqual({ project: null, below: null, worktree: null, nested: "heron" });

  for (const folder of [project, nested]) {
    mkdirSync(join(folder, HOOK_FOLDER), { recursive: true });
    writeFileSync(join(folder, HOOK_FOLDER, HOOK_FILES.lastAnswer), '{"agent": "wren"}');
  }
  await expect
    .poll(owners)
    .toEqual({ project: "wren", below: "wren", worktree: "wren", nested: "heron" });
});

test("a transcript that grows, with broken lines and across slices, reads as it does whole", async () => {
  const { run, watch } = mesh();
  const live = await watch();
  const writer = run("tide");
  writer.prompt("Survey");
  for (let n = 1; n <= 6; n++) {
    writer.call("Bash", { command: `cat ${n}` }, "é".repeat(150_000));
    if (n % 3 === 0) appendFileSync(writer.file, "{broken\r\n");
    await expect.poll(() => live.all("runs")[0]?.toolCalls).toBe(n);
  }
  writer.reply("Done");
  appendFileSync(writer.file, '{"type":"assistant","mess');
  const fresh = await watch();
  expect(fresh.all("runs")).toMatchObject([{ calls: 7, toolCalls: 6, status: "completed" }]);
  await expect.poll(() => live.all("runs")).toEqual(fresh.all("runs"));
  expect(live.all("skipped").map(({ reason }) => reason)).toContain(
    "2 lines of this transcript could not be understood",
  );
});

test.each(["\r\n", "\r"])("a transcript whose lines end in %j is read", async (lineEnd) => {
  const { run, watch } = mesh();
  const writer = run("tide");
  writer.prompt("Survey");
  writer.call("Bash", { command: "ls" }, "gauge.csv");
  writer.reply("Done");
  writeFileSync(writer.file, readFileSync(writer.file, "utf8").replaceAll("\n", lineEnd));
  const { all } = await watch();
  expect(all("runs")).toMatchObject([{ calls: 2, toolCalls: 1, status: "completed" }]);
});

test("a count of tokens that is no number is reported, and is never taken as 0", async () => {
  const { run, watch } = mesh();
  const writer = run("tide");
  const usages = [
    { input_tokens: "7", output_tokens: 3, cache_read_input_tokens: null },
    { input_tokens: "many", output_tokens: 3 },
    { input_tokens: 5, output_tokens: null },
  ];
  for (const [id, usage] of usages.entries())
    writer.line({ type: "assistant", message: { id: `call ${id}`, content: [], usage } });
  const { all, usage } = await watch();
  expect(await usage()).toMatchObject({ calls: 1, inputTokens: 7, outputTokens: 3 });
  expect(all("skipped").map(({ reason }) => reason)).toContain(
    "2 lines of this transcript could not be understood",
  );
});

test("totals outlast the transcript's deletion, a restart and a new index", async () => {
  const { run, watch } = mesh();
  const writer = run("tide");
  writer.call("Bash", { command: "ls" });
  const first = await watch();
  const before = await first.usage();
  rmSync(writer.file);
  await expect.poll(() => first.all("runs")[0]?.origins[0].table).toBe("run_totals");
  expect(await first.usage()).toEqual(before);
  const [kept] = first.all("runs");
  expect(isLive(kept, Date.parse(kept.lastAt))).toBe(false);
  first.stop();
  const rebuilt = await watch({ dataDir: first.settings.dataDir, build: "another" });
  expect(await rebuilt.usage()).toEqual({ ...before, calls: 1 });
  expect(rebuilt.all("runs")).toMatchObject([{ calls: 1, changedNothing: null }]);
  await expect.poll(() => rebuilt.all("psychometrics")[0]?.inputs.context_pressure).toBeDefined();
  expect(rebuilt.all("psychometrics")[0].inputs.tool_calls).toBeUndefined();
});

test.for([true, false])(
  "a transcript joins the nearest row of its agent, whichever comes first (%s)",
  async (rowsFirst) => {
    const { agent, run, watch } = mesh();
    agent.exec(RUNS_TABLE);
    const row = (event_id, seconds, more = {}) => ({
      event_id,
      status: "completed",
      cost: 2,
      started_at: new Date(START + 1000 * seconds).toISOString(),
      ...more,
    });
    const steps = [
      () =>
        agent.insert(
          "deliberation_log",
          row("a", -2, { status: "failed", exit_code: 1, error: "exit status 1" }),
          row("b", 9),
          row("c", 500),
        ),
      () => {
        run("second", { startsAt: START + 10_000 }).reply("Done");
        run("first").line({
          type: "assistant",
          isApiErrorMessage: true,
          error: "billing_error",
          message: { model: "<synthetic>", content: "No credit" },
        });
      },
    ];
    if (!rowsFirst) steps.reverse();
    steps[0]();
    const { all, call } = await watch();
    const shownBefore = all("runs").map(({ id }) => id);
    steps[1]();
    await expect
      .poll(() => all("runs").map(({ event, sessionId }) => [event, sessionId]))
      .toEqual([
        ["c", undefined],
        ["b", "second"],
        ["a", "first"],
      ]);
    expect(all("runs")[2]).toMatchObject({
      failed: true,
      error: "exit status 1: Billing error",
      cost: 2,
    });
    for (const id of shownBefore) expect((await call(`GET runs/${id}`)).status).toBe(200);

    agent.exec("DELETE FROM deliberation_log WHERE event_id = 'b'");
    await expect
      .poll(() => all("runs", "sessionId=second")[0])
      .toMatchObject({ joined: false, event: null });
  },
);

test("a row that meshd dated when its run ended joins that run, and not the next", async () => {
  const { agent, run, watch } = mesh();
  agent.exec(RUNS_TABLE);
  agent.insert(
    "deliberation_log",
    { event_id: "a", exit_code: 1, duration_ms: 120_000, started_at: "2026-05-04 05:01:58" },
    { event_id: "b", exit_code: 0, duration_ms: 90_000, started_at: "2026-05-04 05:03:30" },
    { event_id: "c", duration_ms: 1e18, started_at: "2026-05-04 06:00:00" },
    { event_id: "d", duration_ms: 90_000, started_at: "2026-05-04T07:00:00Z" },
  );
  run("first").reply("Done");
  run("second", { startsAt: START + 122_000 }).reply("Done");
  const { all } = await watch();
  expect(all("runs", "sort=at")).toMatchObject([
    { event: "a", sessionId: "first", failed: true },
    { event: "b", sessionId: "second", failed: false },
    { event: "c", at: "2026-05-04T06:00:00.000Z" },
    { event: "d", at: "2026-05-04T07:00:00.000Z" },
  ]);
});

test("a transcript's text takes a key, on loopback too, and its secrets are masked", async () => {
  const { run, watch } = mesh();
  const writer = run("tide");
  writer.prompt(`canary ${SECRET}`);
  writer.call("Bash", { command: `echo canary ${SECRET}` }, `canary ${SECRET}`);
  const { all, call, engine } = await watch();
  const texts = [`runs/${all("runs")[0].id}/timeline`, "usage?by=prompt", "rules/preview"];
  for (const path of texts) {
    expect((await call(`GET ${path}`, undefined, null)).status, path).toBe(401);
    expect(JSON.stringify((await call(`GET ${path}`)).json)).toContain(`canary ${MASK}`);
  }
  for (const table of ["tool_calls", "model_calls"])
    expect((await call("POST sql", { sql: `SELECT * FROM ${table}` }, null)).status).toBe(403);
  expect(
    JSON.stringify([all("records"), engine.journal.sql.all("SELECT * FROM entries")]),
  ).not.toContain("canary");
  expect(JSON.stringify(engine.journal.sql.all("SELECT * FROM run_totals"))).not.toContain(SECRET);
});

test("a private key is masked also when a tool puts something before each of its lines", async () => {
  const { run, watch } = mesh();
  const writer = run("tide");
  const body = "a1B2c3D4".repeat(8);
  const key = ["BEGIN", "END"].map((edge) => `-----${edge} RSA PRIVATE KEY-----`);
  for (const before of [(line) => `${line}\t`, (line) => `keys/id:${line}:`, () => "-"]) {
    const lines = [key[0], body, body, key[1], "canary"].map((text, line) => before(line) + text);
    writer.call("Read", { file_path: "/keys/id" }, lines.join("\n"));
  }
  const { all, call } = await watch();
  const { steps } = (await call(`GET runs/${all("runs")[0].id}/timeline`)).json;
  expect(steps.map(({ text }) => [text.includes(body), text.includes("canary")])).toEqual(
    Array(3).fill([false, true]),
  );
});

test("a message, its claim and a decision lead to the call that wrote them, and back", async () => {
  const { agent, run, watch } = mesh();
  const file = agent.message("tides", "from-heron-001.json", {
    subject: "Slack water",
    claims: ["It is calm"],
  });
  agent.insert("decision_chain", { decision_key: "moor-north" });
  const writer = run("tide");
  writer.call("Bash", { command: `cat "${file}"` });
  const wrote = writer.call("Write", { file_path: file, content: "{}" });
  const decided = writer.call("Bash", {
    command: `sqlite3 state.db "INSERT INTO decision_chain (decision_key) VALUES ('moor-north')"`,
  });
  const { all, call } = await watch();
  for (const [kind, callId] of [
    ["messages", wrote],
    ["claims", wrote],
    ["decisions", decided],
  ])
    expect((await call(`GET ${kind}/${all(kind)[0].id}/tool-calls`)).json.items).toMatchObject([
      { callId },
    ]);
  const { steps } = (await call(`GET runs/${all("runs")[0].id}/timeline`)).json;
  expect(steps.map((step) => step.call.wrote.map(({ title }) => title))).toEqual([
    [],
    ["Slack water"],
    ["moor-north"],
  ]);
});

test("a quiet run goes on for longer in a tool call, which the hook may be holding", async () => {
  const { run, watch } = mesh();
  run("held", { startsAt: Date.now() - 40 * 60_000 }).call("Bash", { command: "git push" }, null);
  run("quiet", { startsAt: Date.now() - 41 * 60_000 }).call("Bash", { command: "ls" });
  const { all } = await watch();
  expect(all("runs").map((each) => isLive(each, Date.now()))).toEqual([true, false]);
});

test("a live run shows on its agent, keeps it from being stale, and feeds psychometrics and behaviour", async () => {
  const { agent, run, watch } = mesh();
  agent.heartbeat(new Date(START));
  const ended = run("ended", { startsAt: Date.now() - 60_000 });
  for (let n = 0; n < 2; n++) ended.call("Bash", { command: "npm test" }, "Exit code 1", true);
  ended.reply("All tests pass.");
  const going = run("going", { startsAt: Date.now() - 5000 });
  going.call("Read", { file_path: "/a" }, null);
  const { all, call } = await watch();
  expect(all("agents")).toMatchObject([
    {
      status: "nominal",
      runtime: null,
      doing: { tool: "Read" },
      workedAt: all("runs")[0].lastAt,
      reason: expect.stringMatching(/^Its latest run/),
    },
  ]);
  const from = expect.stringContaining("run");
  expect(all("psychometrics")[0].inputs).toMatchObject({
    tool_calls: { value: 1, from },
    context_pressure: { value: 0.015, from },
    errors_last_hour: { value: 2, from },
  });
  expect((await call("GET behaviour")).json.findings.map(({ sign }) => sign)).toEqual(
    expect.arrayContaining([
      "A failing tool call repeated",
      "Passing checks claimed, and not seen",
    ]),
  );
});

/** A line that is passed over, and so long that the next line starts a new slice. */
const FILLS_SLICE = { type: "snapshot", text: "x".repeat(600_000) };

test("a run that failed stays failed when its totals start a new slice", async () => {
  const { run, watch } = mesh();
  const writer = run("tide");
  writer.prompt("Survey");
  const message = { content: "Try later" };
  writer.line({ type: "assistant", isApiErrorMessage: true, error: "rate_limit", message });
  writer.line(FILLS_SLICE);
  writer.line({ type: "cost-state" });
  expect((await watch()).all("runs")).toMatchObject([{ status: "failed", failed: true }]);
});

test("a run of three slices is ended by totals that are alone in the last", async () => {
  const { run, watch } = mesh();
  const writer = run("tide");
  for (const command of ["ls", "pwd"]) {
    writer.call("Bash", { command }, null);
    writer.line(FILLS_SLICE);
  }
  writer.line({ type: "cost-state" });
  expect((await watch()).all("runs")).toMatchObject([{ status: "completed" }]);
});

test("a project that cannot be read hides no other, and its problems end when it can", async () => {
  const { projects, run, watch } = mesh();
  run("tide", { cwd: "/shore" }).reply("Done");
  const { all } = await watch();
  const [folder, aside] = [join(projects, "shore"), join(scratchFolder(), "shore")];
  const problems = () => all("problems").map(({ path }) => basename(path));

  // Root can read any folder, but not a link to itself.
  renameSync(folder, aside);
  symlinkSync(folder, folder);
  run("reeds").reply("Done");
  await expect.poll(() => problems().sort()).toEqual(["shore", "tide.jsonl"]);
  expect((await watch()).all("runs")).toMatchObject([{ sessionId: "reeds" }]);

  rmSync(folder);
  renameSync(aside, folder);
  await expect.poll(problems).toEqual([]);
  expect(all("runs")).toMatchObject([{ status: "completed" }, { status: "completed" }]);
});

test.each([0, 1, 2])(
  "a tool call shows the input that a hook gave it, %i slices later",
  async (slices) => {
    const { run, watch } = mesh();
    const tide = run("tide");
    const fillSlice = () => tide.line({ type: "progress", data: "x".repeat(600_000) });
    fillSlice();
    const toolUseID = tide.call("Bash", { command: "ls" }, null);
    for (let filled = 0; filled < slices; filled++) fillSlice();
    const stdout = JSON.stringify({ hookSpecificOutput: { updatedInput: { command: "rm log" } } });
    tide.line({ type: "attachment", attachment: { type: "hook_success", toolUseID, stdout } });
    tide.result(toolUseID, "");
    tide.reply("Done");

    const { engine, all } = await watch();
    expect(engine.views.full.reader.rows("SELECT target, at FROM tool_calls")).toEqual([
      ["rm log", START + 1000],
    ]);
    expect(all("runs")).toMatchObject([{ toolCalls: 1, changedNothing: false }]);
  },
);
