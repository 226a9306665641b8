import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scorecardOf } from "@/lib/invariants/scorecard";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { TICK_MS } from "@/server/platform/file-stamp";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, SESSION } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { readTrace } from "./read";

const line = (type, actor, seconds, more = {}) =>
  `${JSON.stringify({ proposal_id: "p1", type, actor, ts: `2026-05-04T10:00:${seconds}Z`, ...more })}\n`;
const results = ({ checks }) => checks.map(({ result }) => result).join(" ");

function traceFile(text) {
  const file = join(scratchFolder(), "fleet.jsonl");
  writeFileSync(file, text);
  return file;
}

test.skipIf(!hasCorpus)("the corpus's trace gives its published scorecard", () => {
  const file = join(corpusDir, "traces/consensus-safety.jsonl");
  const published = JSON.parse(readFileSync(file.replace(".jsonl", ".scorecard.json"), "utf8"));
  for (const score of Object.values(published.invariants)) {
    score.failures = score.failures.map(([id]) => [id, expect.any(String)]);
  }
  expect(scorecardOf(published.trace, readTrace(file, "UTC"))).toEqual(published);
});

test("files of one name are told apart by their folders, also after a restart", async () => {
  const parent = scratchFolder();
  const files = ["north", "south"].map((name) => {
    const file = join(parent, name, "fleet.jsonl");
    const event = { event_id: "e", timestamp: "2026-05-04T10:00:00Z", category: "action" };
    mkdirSync(dirname(file));
    writeFileSync(file, line("PROPOSE", "a", "01", { ...event, task_id: "t", agent_id: "a" }));
    return file;
  });
  const sources = ({ all }) =>
    ["proposals", "episodes"].map((kind) => all(kind, "sort=source").map(({ source }) => source));
  // A file that has only just changed would be read again in any case.
  await sleep(2 * TICK_MS);
  const one = await watching([], { traces: [files[0]], events: [files[0]] });
  expect(sources(one)).toEqual([["fleet.jsonl"], ["fleet.jsonl"]]);
  one.stop();

  const both = await watching([], { ...one.settings, traces: files, events: files });
  const names = ["north/fleet.jsonl", "south/fleet.jsonl"];
  expect(sources(both)).toEqual([names, names]);
});

test("a proposal has the first subject that its lines give", async () => {
  const subjects = [undefined, { not: "text" }, "Open the gate", "Open it later"];
  const file = traceFile(
    subjects.map((subject) => line("ACCEPT", "a", "01", { subject })).join(""),
  );
  const { all } = await watching([], { traces: [file] });
  expect([all("proposals"), all("skipped")]).toMatchObject([[{ subject: "Open the gate" }], []]);
});

test("orders by the microsecond and across zones", () => {
  const text =
    line("COMMIT", "a", "01.000100") +
    line("verify", "b", "01.000200") +
    line("VERIFY", "c", "00", { ts: "2026-05-04T05:00:02-05:00" });
  const { invariants } = scorecardOf("", readTrace(traceFile(text), "UTC"));
  expect(invariants["INV-2 independent-verify-before-commit"].failures).toEqual([
    ["p1", "a committed before anyone had verified."],
  ]);
  expect(invariants["INV-4 escalation-resolved"]).toMatchObject({ applicable: 0, pass_rate: null });
});

test("names each line that is no event", () => {
  const text = [
    "[]\n\n",
    line("DANCE", "a", "01"),
    line("COMMIT", "a", "99"),
    line("COMMIT", "a", "01", { risk_tier: "high" }),
    '{"proposal_id',
  ].join("");
  expect(readTrace(traceFile(text), "UTC").skipped).toEqual([
    { line: 1, reason: "it has no proposal_id" },
    { line: 3, reason: 'its type "DANCE" is not known' },
    { line: 4, reason: expect.stringContaining("ts is not a time") },
    { line: 5, reason: 'risk_tier is not a number: "high"' },
    { line: 6, reason: expect.stringContaining("not valid JSON") },
  ]);
});

test("follows a trace through a half-written line, and keeps it when the file goes", async () => {
  const commit = line("COMMIT", "a", "02");
  const file = traceFile(line("PROPOSE", "a", "01", { risk_tier: 2 }) + commit.slice(0, 20));
  const { all } = await watching(createAgent(scratchFolder(), "heron").folder, { traces: [file] });
  expect(all("proposals").map(results)).toEqual(["n/a n/a pass n/a"]);
  expect(all("skipped")).toMatchObject([
    { reason: expect.stringMatching(/^1 line was skipped: line 2/) },
  ]);

  appendFileSync(file, commit.slice(20));
  await expect
    .poll(() => all("proposals", "results=INV-1 fail").map(results))
    .toEqual(["fail fail pass n/a"]);
  expect(all("skipped")).toEqual([]);
  rmSync(file);
  await expect
    .poll(() => all("problems"))
    .toMatchObject([{ message: "Unreadable: it does not exist." }]);
  expect(all("proposals")).toHaveLength(1);
});

test("maps the mesh's own requests, reviews, verdicts, timeouts, votes and halts", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  for (const n of [1, 2]) ask(agent, n);
  agent.message(SESSION, "from-ibis-001.json", {
    from: "ibis",
    message_type: "review",
    in_response_to: "from-heron-001.json",
  });
  agent.message("vote", "from-heron-001.json", {
    to: "ibis",
    message_type: "consensus-proposal",
    subject: "A round",
  });
  agent.message("vote", "from-ibis-001.json", { from: "ibis", turn: 2, vote: "agree" });
  for (let n = 0; n < 7; n++) {
    agent.message("local-coordination", `halt-heron-${n}.json`, {
      message_type: "halt",
      timestamp: `2026-05-04T10:0${n}:00Z`,
    });
  }
  const { all, engine } = await watching(agent.folder);
  const [{ id, cid }] = all("approvals").filter(({ subject }) => subject === "Move mooring 1");
  await approveRequest(servicesOn(engine).commands, "ana", { id, cid });
  agent.exec(`
    UPDATE pending_handoffs SET status = 'resolved', resolved_at = datetime('now', '-1 minute') WHERE gate_id = 'gate-1';
    UPDATE pending_handoffs SET status = 'timed-out', fallback_action = 'continue-without-response' WHERE gate_id = 'gate-2'`);

  const told = () =>
    Object.fromEntries(
      all("proposals").map((each) => [
        each.subject,
        `${each.events.map(({ type }) => type).join(" ")}: ${results(each)}`,
      ]),
    );
  await expect.poll(told).toEqual({
    "Move mooring 1": "PROPOSE VERIFY HUMAN_APPROVED COMMIT: pass pass pass n/a",
    "Move mooring 2": "PROPOSE COMMIT: fail fail pass n/a",
    "A round": "PROPOSE ACCEPT COMMIT: n/a fail pass n/a",
    "heron has halted": `${Array(7).fill("ESCALATE").join(" ")}: n/a n/a fail pass`,
  });
});

test("going on after an operator's approval is no incident, though nobody verified", async () => {
  const [heron, ibis] = ["heron", "ibis"].map((name) => createAgent(scratchFolder(), name));
  for (const agent of [heron, ibis]) ask(agent);
  const { all, engine } = await watching([heron.folder, ibis.folder]);
  await approveRequest(servicesOn(engine).commands, "ana", all("approvals", "agent=heron")[0]);
  heron.exec("UPDATE pending_handoffs SET status = 'resolved', resolved_at = datetime('now')");
  await expect
    .poll(() => all("proposals", "agent=heron").map(results))
    .toEqual(["pass fail pass n/a"]);
  ibis.exec("UPDATE pending_handoffs SET status = 'timed-out', fallback_action = 'continue'");
  await expect
    .poll(() => all("incidents", "type=broken-invariant"))
    .toMatchObject([
      { agents: ["ibis"], firstCause: expect.stringMatching(/^It broke the rule “.+\.”$/) },
    ]);
});

test("a review or an override of one agent's call leaves out another's of the same filename", async () => {
  const scratch = scratchFolder();
  const [heron, ibis] = ["heron", "ibis"].map((name) => {
    const agent = createAgent(scratch, name);
    const call = {
      to: "stork",
      message_type: "consensus-proposal",
      subject: name,
      thread_id: name,
    };
    agent.message("vote", "call-001.json", call);
    return agent;
  });
  heron.message("vote", "from-stork-001.json", {
    from: "stork",
    to: "heron",
    turn: 2,
    message_type: "review",
    in_response_to: "call-001.json",
  });
  ibis.message("vote", "from-human-001.json", {
    from: "human",
    to: "ibis",
    turn: 3,
    timestamp: "2026-05-05T10:00:00Z",
    schema: "consensus-decision/v1",
    authority: "human-ttp",
    in_response_to: "call-001.json",
  });
  const { all } = await watching([heron.folder, ibis.folder]);
  expect(
    Object.fromEntries(
      all("proposals").map(({ subject, events }) => [subject, events.map(({ type }) => type)]),
    ),
  ).toEqual({ heron: ["PROPOSE", "VERIFY"], ibis: ["PROPOSE", "ESCALATE", "CLARIFY"] });
});

test("a proposal says that it leaves repeats out", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  for (let turn = 0; turn < 202; turn++)
    agent.message("local-coordination", `halt-${turn}.json`, { message_type: "halt", turn });
  const { all } = await watching(agent.folder);
  expect(all("proposals")).toMatchObject([
    { caveats: ["It was asked 202 times. Only the first 201 are shown and counted."] },
  ]);
});
