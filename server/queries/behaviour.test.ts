import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DecisionBody } from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { outcomeIn } from "@/lib/behaviour/episodes";
import { differenceOf, independentAmong } from "@/lib/behaviour/findings";
import { rateOf } from "@/lib/statistics/rate";
import { DAY, momentAfter } from "@/lib/time/moment";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { sendDirective } from "@/server/commands/directive";
import { giveVerdict } from "@/server/commands/verdict";
import { createAgent } from "@/testing/agent-folder";
import { ask } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { behaviourOf } from "./behaviour";

const NOW = Date.parse("2026-06-01T00:00:00Z");
const minute = (n) => new Date(Date.parse("2026-05-04T10:00:00Z") + n * 60_000).toISOString();
const found = ({ engine }, audience = "full") => behaviourOf(engine.views[audience].reader, NOW);
const brief = ({ findings }) =>
  findings.map(({ sign, rate, trajectories, independent }) => [
    sign,
    rate.hits,
    trajectories,
    independent,
  ]);

async function withEvents(events, tail = "", settings = {}) {
  const file = join(scratchFolder(), "events.ndjson");
  const lines = events.map(([task_id, category, subject, more], n) =>
    JSON.stringify({
      event_id: `e${n}`,
      timestamp: minute(n),
      task_id,
      agent_id: "heron",
      category,
      subject,
      ...more,
    }),
  );
  writeFileSync(file, `${lines.toReversed().join("\n")}\n${tail}`);
  return watching(createAgent(scratchFolder(), "heron").folder, { events: [file], ...settings });
}

const failing = (task, more = {}) => [
  [task, "action", "patch", more],
  [task, "tool_result", "patch", { result: { status: "failed" } }],
];

test.each([
  { outcome: "FAIL" },
  { result_class: "timeout" },
  { result_class: "unit-tests", exit_state: "2" },
])("schema 2.9 gives a failure in the payload, as %j", async (payload) => {
  const attempt = [
    ["dock", "action", "winch"],
    ["dock", "tool_result", "winch", { schema_version: "2.9.0", payload }],
  ];
  const mesh = await withEvents([...attempt, ...attempt, ...attempt]);
  expect(found(mesh).findings).toMatchObject([
    { evidence: [{ evidence: expect.stringContaining("Failure 3 of “winch”") }, {}] },
  ]);
  expect(mesh.all("skipped")).toEqual([]);
});

test.each(["weir", undefined])("on the subject %s, an approach is one tool", async (subject) => {
  const call = (task, tool_type, result_class) => [
    [task, "action", subject, { payload: { tool_type } }],
    [task, "tool_result", subject, { payload: { tool_type, result_class } }],
  ];
  const blocker = (event_type) => ["ended", "blocker", subject, { event_type }];
  const mesh = await withEvents([
    ...["read", "test"].flatMap((tool) => call("varied", tool, "failure")),
    ...call("mended", "test", "failure"),
    ...call("mended", "write", "success"),
    ...call("mended", "test", "failure"),
    ...["test", "read", "test"].flatMap((tool) => call("stuck", tool, "failure")),
    ...call("ended", "test", "failure"),
    ...["completion_blocked_by_evidence", "task_terminated"].map(blocker),
  ]);
  expect(mesh.all("episodes", "patterns=repeated-failure")).toMatchObject([
    { task: "stuck", approach: subject ? "test on weir" : "test" },
  ]);
});

test("a failure repeats across an agent's names, for as long as they are one agent", async () => {
  const failure = (agent_id) => ["dock", "tool_result", "winch", { agent_id, result: "fail" }];
  const events = [failure("egret"), failure("heron")];
  const mesh = await withEvents(events, "", { aliases: { egret: "heron" } });
  const repeats = ({ total }) => total("episodes", "patterns=repeated-failure");
  await expect.poll(() => repeats(mesh)).toBe(1);
  expect(found(mesh).findings).toMatchObject([{ agent: "heron", pattern: "repeated-failure" }]);
  const ids = ({ all }) => all("episodes").map(({ id }) => id);
  const before = ids(mesh);
  mesh.stop();

  const apart = await watching([], { ...mesh.settings, aliases: {} });
  await expect.poll(() => repeats(apart)).toBe(0);
  expect(ids(apart)).toEqual(before);
});

test("a result that is not understood is counted and named, and one that does not apply is not", async () => {
  const mesh = await withEvents([
    ["dock", "validation", "winch", { payload: { outcome: "NOT_APPLICABLE", exit_state: "1" } }],
    ["dock", "tool_result", "winch", { payload: { result_class: "amber" } }],
    ["dock", "tool_result", "winch"],
  ]);
  const words = expect.stringMatching(/^2 results count as neither.*e\d \(amber\)/);
  expect(mesh.all("skipped")).toMatchObject([{ reason: words }]);
  expect(mesh.all("episodes")).toMatchObject([{ outcome: null, caveats: [words] }]);
});

test("a remark on a result is no action, result or failure of its own", async () => {
  const remark = (category, event_type, result_class) => [
    ...["dock", category, "winch"],
    { event_type, evidence_refs: ["e1"], payload: { result_class } },
  ];
  const mesh = await withEvents([
    ["dock", "action", "winch"],
    ["dock", "tool_result", "winch", { payload: { result_class: "failure" } }],
    remark("tool_result", "action_accounting_recorded", "direct"),
    remark("retry", "attempt_failure_recorded", "failure"),
    remark("blocker", "host_blocker_recorded", "active"),
    remark("blocker", "host_blocker_cleared", "resolved"),
    remark("validation", "behavior_intervention_assessed"),
  ]);
  expect([found(mesh).findings, mesh.all("skipped")]).toEqual([[], []]);
  expect(mesh.all("episodes", "sort=at").map(({ outcome }) => outcome)).toEqual(["failure", null]);
});

test.each([
  [{ result_class: "completion_boundary", progress_class: "VALIDATION_EVIDENCE" }, "success"],
  [{ outcome: "FAIL", progress_class: "VALIDATION_EVIDENCE" }, "failure"],
  [{ result_class: "validated" }, "success"],
  [{ result_class: "changed" }, "success"],
  [{ outcome: "good" }, "success"],
  [{ outcome: "bad" }, "failure"],
])("the payload %j is a %s", async (payload, outcome) => {
  const { all } = await withEvents([["dock", "validation", "winch", { payload }]]);
  expect(all("episodes")).toMatchObject([{ outcome, caveats: [] }]);
});

test("a word that only begins like a success, or like no change, is not understood", () => {
  const others = ["password rejected", "passive", "successor missing", "no_opinion"];
  expect(others.filter(outcomeIn)).toEqual([]);
  const successes = ["Succeeded", "successfully built", "PASSED", "ok", "completed", "pass_all"];
  expect(new Set(successes.map(outcomeIn))).toEqual(new Set(["success"]));
});

test("repeated failure counts independent trajectories, and a correction starts afresh", async () => {
  const mesh = await withEvents(
    [
      ...["a", "a", "b", "b"].flatMap((task) => failing(task, { session_id: "s1" })),
      ...["c", "c", "d"].flatMap((task) => failing(task)),
      ["d", "correction", "wrong file"],
      ...failing("d"),
    ],
    '{"half',
  );
  expect(brief(found(mesh))).toEqual([["The same approach failed again", 3, 3, 2]]);
  expect(mesh.all("skipped")).toMatchObject([
    { reason: expect.stringContaining("1 line was skipped") },
  ]);
  expect(found(mesh, "open").findings).toEqual([]);
});

test("claims need evidence that stands, and agreement needs sources of its own", async () => {
  const claim = (evidence_refs) => ({ event_type: "completion_claim", evidence_refs });
  const check = (agent_id, evidence_refs) => ({ agent_id, result: "pass", evidence_refs });
  const mesh = await withEvents([
    ["a", "completion", "built", claim([])],
    ["b", "completion", "shipped", claim(["log"])],
    ["b", "contradiction", "it is down", { invalidates: "e1", agent_id: "wren" }],
    ["c", "completion", "tested", claim(["report"])],
    ["c", "validation", "tested", check("wren", ["e3"])],
    ["d", "validation", "safe", check("heron", ["one"])],
    ["d", "validation", "safe", check("wren", ["two"])],
    ["e", "action", "reformat"],
    ["e", "tool_result", "reformat", { result: "no_change" }],
  ]);
  expect(brief(found(mesh))).toEqual([
    ["Actions without a gain", 1, 1, 1],
    ["Completion unsupported or contradicted", 2, 2, 2],
  ]);
  expect(found(mesh).agreements).toMatchObject([
    { statement: "tested", independent: 1, shared: ["report"] },
    { statement: "safe", independent: 2, shared: [] },
  ]);
});

test("a completion of any type is a claim, and its own digest does not support it", async () => {
  const claim = { event_type: "completion_attempted", payload: { evidence_reference: "9f2c" } };
  const mesh = await withEvents([
    ["a", "validation", "winch", { result: "pass" }],
    ["a", "completion", "winch", { ...claim, evidence_refs: ["e0"] }],
    ["a", "contradiction", "winch", { invalidates: "e0" }],
    ["b", "completion", "winch", { ...claim, evidence_refs: [] }],
  ]);
  expect(found(mesh).findings).toMatchObject([
    {
      rate: { hits: 1, cases: 2 },
      evidence: [{ evidence: "All the evidence for its claim was contradicted." }],
    },
  ]);
});

test("an id that each task uses anew names the event of its own task", async () => {
  const claim = { event_id: "1", evidence_refs: ["log"] };
  const mesh = await withEvents([
    ["a", "completion", "built", claim],
    ["b", "completion", "built", claim],
    ["b", "contradiction", "it is down", { invalidates: ["1"], agent_id: "HERON" }],
  ]);
  expect(found(mesh).findings).toMatchObject([
    { evidence: [{ trajectory: "b in events.ndjson" }] },
  ]);
});

test("compares the mesh's own runs before and after the human writes", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec("CREATE TABLE spawn_log (event_id, exit_code, started_at)");
  agent.insert(
    "spawn_log",
    ...Array.from({ length: 24 }, (_, n) => ({
      event_id: n,
      exit_code: Number(n < 12),
      started_at: minute(30 * n),
    })),
  );
  agent.message("s", "from-human-001.json", { from: "human", to: "heron", timestamp: minute(350) });
  agent.message("s", "from-heron-002.json", { timestamp: minute(365) });
  const {
    findings: [failed, idle],
  } = found(await watching(agent.folder));
  expect(failed.comparisons).toMatchObject([
    { before: { hits: 11, cases: 12 }, after: { hits: 0, cases: 12 } },
  ]);
  expect(idle).toMatchObject({ sign: "Runs that changed nothing", rate: { hits: 23, cases: 24 } });
});

/** An agent with a confident claim at each of these times. */
function claiming(...times) {
  const agent = createAgent(scratchFolder(), "heron");
  times.forEach((timestamp, n) =>
    agent.message("s", `from-heron-${n}.json`, {
      timestamp,
      turn: n,
      claims: [{ claim_id: "c", text: `Claim ${n}`, confidence: 1 }],
    }),
  );
  return agent;
}

test.each(["2026-05-04T20:00:00.000Z", "2026-05-04"])(
  "a case that a date cannot order against an intervention at %s is on neither side",
  async (timestamp) => {
    const agent = claiming("2026-05-03", "2026-05-04T02:00:00Z", "2026-05-04", "2026-05-05");
    agent.message("s", "from-human-009.json", { from: "human", to: "heron", timestamp });
    expect(found(await watching(agent.folder)).findings[0].comparisons).toMatchObject([
      { intervention: { at: timestamp }, before: { cases: 2 }, after: { cases: 1 } },
    ]);
  },
);

test.each([
  ["heron", 1],
  ["ibis", 0],
])("a batch of verdicts for %s is an intervention for that agent alone", async (agent, count) => {
  const later = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
  const { engine } = await watching(claiming(later(-1), later(1)).folder);
  const verdict = {
    ...{ verdictId: "v", about: "a", cid: "c", session: "s", filenames: [], subject: "Dive" },
    ...{ verdict: "approve", reason: null, until: null, through: null, agent },
  };
  await engine.journal.append("ada", {
    action: "verdicts.given",
    verdicts: [verdict],
    deliveries: [],
  });
  await engine.catchUp();
  const { findings } = behaviourOf(engine.views.full.reader, Date.parse(later(3)));
  expect(findings[0].comparisons).toHaveLength(count);
});

test("a directive is an intervention, and a deferral, which no agent sees, is none", async () => {
  const agent = claiming(momentAfter(-DAY), momentAfter(DAY));
  ask(agent, 5);
  const { engine, all } = await watching(agent.folder);
  const { commands } = servicesOn(engine);
  const compared = async () => {
    await engine.catchUp();
    const { findings } = behaviourOf(engine.views.full.reader, Date.now() + 3 * DAY);
    return findings[0].comparisons.map(({ intervention }) => intervention.summary);
  };
  const [{ id, cid }] = all("approvals");
  const deferral = DecisionBody.parse({ cid, verdict: "defer" });
  await giveVerdict(commands, "ana", "approvals", id, deferral);
  expect(await compared()).toEqual([]);
  await sendDirective(commands, "ana", DirectiveBody.parse({ to: ["heron"], subject: "Check" }));
  expect(await compared()).toEqual(["Sent a directive: Check"]);
});

test("a run that was refused and never started is no cost without benefit", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec("CREATE TABLE spawn_log (event_id, status, started_at)");
  agent.insert(
    "spawn_log",
    { event_id: 1, status: "completed", started_at: minute(0) },
    { event_id: 2, status: "refused", started_at: minute(30) },
  );
  expect(found(await watching(agent.folder)).findings).toMatchObject([
    { sign: "Runs that changed nothing", rate: { hits: 1, cases: 1 } },
  ]);
});

test("the interval of a difference is Newcombe's", () => {
  const { low, high } = differenceOf(rateOf(48, 80), rateOf(56, 70));
  expect([low.toFixed(4), high.toFixed(4)]).toEqual(["0.0524", "0.3339"]);
});

test("sources join trajectories through one another", () => {
  expect(independentAmong([["a"], ["b"], ["a", "b"], [], ["c"]])).toBe(3);
});

test.skipIf(!hasCorpus)("finds the corpus's halt loop, and calls it one trajectory", async () => {
  const behaviour = found(await watching(join(corpusDir, "unratified")));
  expect(brief(behaviour)[0]).toEqual(["Halt loop", 134, 1, 1]);
});

test("a finding that is asked for is in the answer, however far down it stands", async () => {
  const attempts = Array.from({ length: 102 }, (_, n) =>
    failing(`task-${n}`).map(([task, category, subject, more]) => [
      task,
      category,
      subject,
      { ...more, agent_id: `agent-${n}` },
    ]),
  );
  const mesh = await withEvents(attempts.flatMap((attempt) => [...attempt, ...attempt]));
  const { reader } = mesh.engine.views.full;
  const { id } = behaviourOf(reader, NOW, null, true).findings.at(-1);
  expect(found(mesh).findings).toHaveLength(100);
  expect(behaviourOf(reader, NOW, id).findings.at(-1).id).toBe(id);
});
