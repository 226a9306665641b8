import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { ask, SESSION } from "@/testing/asking";
import { scratchFolder, watching } from "@/testing/watching";

const heron = () => createAgent(scratchFolder(), "heron");
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

test("gathers every kind of request, the most urgent first, and nothing that only tells", async () => {
  const agent = heron();
  const said = {
    critical: {
      message_type: "escalation",
      content: { severity: "critical", category: "substance-gate" },
    },
    "soon due": { message_type: "request", expires_at: minutesAgo(-30) },
    proposal: { message_type: "proposal" },
    "needs an ack": { message_type: "directive", ack_required: true },
    "needs input": { task_state: "input-required" },
    review: { to: "ibis", action_gate: { gate_status: "blocked — awaiting human review" } },
    minor: { message_type: "escalation", content: { severity: "info" } },
    ack: { message_type: "proposal-ack" },
    notification: {},
    vote: { message_type: "consensus-request", vote: "agree" },
    "for a peer": { to: "ibis", message_type: "proposal", ack_required: true },
    "open gate": { action_gate: { gate_status: "open", gate_condition: "human merge" } },
  };
  Object.entries(said).forEach(([subject, fields], n) =>
    agent.message(`session-${n}`, "from-heron-001.json", {
      to: "human",
      subject,
      timestamp: minutesAgo(100 - n),
      ...fields,
    }),
  );
  agent.insert("pending_handoffs", {
    gate_id: "lone",
    sending_agent: "heron",
    receiving_agent: "human",
    timeout_at: minutesAgo(-60),
    fallback_action: "stay-put",
  });
  const { all, summary } = await watching(agent.folder);

  expect(
    all("approvals", "status=pending").map(({ subject, type }) => `${type}: ${subject}`),
  ).toEqual([
    "escalation: critical",
    "request: soon due",
    "gate: heron waits at gate lone",
    "proposal: proposal",
    "acknowledgement: needs an ack",
    "input: needs input",
    "review: review",
    "escalation: minor",
  ]);
  expect(all("approvals", "type=gate")).toMatchObject([
    { onTimeout: "stay-put", deadline: expect.any(String) },
  ]);
  expect(summary().pendingApprovals).toBe(8);
});

test("a message and its gate are one request, which leaves when the gate is released or times out", async () => {
  const agent = heron();
  for (const n of [1, 2, 3]) ask(agent, n);
  const { all } = await watching(agent.folder);
  const statuses = () =>
    all("approvals")
      .sort((a, b) => a.subject.localeCompare(b.subject))
      .map(({ status }) => status);
  expect(statuses()).toEqual(["pending", "pending", "pending"]);

  agent.exec(`
    UPDATE pending_handoffs SET status = 'resolved' WHERE gate_id = 'gate-1';
    UPDATE pending_handoffs SET status = 'timed-out' WHERE gate_id = 'gate-2';
    UPDATE pending_handoffs SET timeout_at = datetime('now', '+2 seconds') WHERE gate_id = 'gate-3'`);
  await expect.poll(statuses).toEqual(["answered", "expired", "expired"]);
});

test("only a later message from the human that names a request answers it", async () => {
  const agent = heron();
  ask(agent, 1, { turn: 5 });
  const reply = (name, fields) =>
    agent.message(SESSION, name, {
      from: "human",
      turn: 6,
      timestamp: "2026-05-05T10:00:00Z",
      in_response_to: "from-heron-001.json",
      ...fields,
    });
  reply("from-human-001.json", { turn: 1, timestamp: "2026-05-03T10:00:00Z" });
  reply("from-human-002.json", { in_response_to: "from-heron-009.json" });
  reply("from-ibis-001.json", { from: "ibis" });
  const { all } = await watching(agent.folder);
  expect(all("approvals")).toMatchObject([{ status: "pending" }]);

  reply("from-human-003.json", { turn: 7 });
  await expect
    .poll(() => all("approvals"))
    .toMatchObject([
      { status: "answered", outcome: { summary: "Answered by an unsigned message from human" } },
    ]);
});

test("repeats are one item until answered, and other words are another request", async () => {
  const agent = heron();
  const say = (n, body) =>
    agent.message(SESSION, `from-heron-00${n}.json`, {
      to: "human",
      message_type: "proposal",
      subject: "Move",
      turn: n,
      timestamp: minutesAgo(60 - n),
      body,
    });
  [1, 2, 3].forEach((n) => say(n, "North"));
  say(4, "South");
  const { all } = await watching(agent.folder);
  const items = () => all("approvals", "sort=at").map(({ status, count }) => `${status} ${count}`);
  expect(items()).toEqual(["pending 3", "pending 1"]);

  agent.message(SESSION, "from-human-001.json", {
    from: "human",
    turn: 5,
    timestamp: minutesAgo(55),
    in_response_to: "from-heron-002.json",
  });
  say(6, "North");
  await expect.poll(items).toEqual(["answered 3", "pending 1", "pending 1"]);
});

test("halts are one item with a steady id and content id, closed by a reset, and open again after the next", async () => {
  const agent = heron();
  const halt = (minutes) =>
    agent.message("local-coordination", `halt-heron-${1000 - minutes}.json`, {
      message_type: "halt",
      turn: null,
      timestamp: minutesAgo(minutes),
    });
  agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 5, budget_spent: 5 });
  [30, 20].forEach(halt);
  const { all, summary } = await watching(agent.folder);
  const [{ id, cid }] = all("approvals");

  halt(10);
  await expect
    .poll(() => all("approvals"))
    .toMatchObject([{ id, cid, count: 3, status: "pending", severity: "critical" }]);
  expect(summary().attention).toMatchObject([{ title: "heron is halted", target: { id } }]);

  agent.exec(
    "UPDATE autonomy_budget SET budget_spent = 0, last_audit = datetime('now', '-5 minutes')",
  );
  await expect
    .poll(() => all("approvals"))
    .toMatchObject([{ status: "answered", outcome: { summary: "Its budget was reset" } }]);
  agent.exec("UPDATE autonomy_budget SET budget_spent = 5");
  halt(1);
  await expect
    .poll(() => all("approvals"))
    .toMatchObject([
      { status: "pending", count: 1 },
      { id, count: 3 },
    ]);
});

test("a halt after the agent has worked again is a new request", async () => {
  const agent = heron();
  agent.exec("CREATE TABLE autonomous_actions (action_type, created_at)");
  agent.insert("autonomous_actions", { action_type: "sync", created_at: minutesAgo(15) });
  for (const minutes of [30, 20, 10, 5]) {
    const fields = { message_type: "halt", timestamp: minutesAgo(minutes) };
    agent.message("local-coordination", `halt-${minutes}.json`, fields);
  }
  const { all } = await watching(agent.folder);
  expect(all("approvals", "sort=at")).toMatchObject([
    { status: "answered", count: 2 },
    { status: "pending", count: 2 },
  ]);
});

test("two folders may hold different requests and rounds under one name", async () => {
  const mesh = scratchFolder();
  for (const [turn, id] of ["heron", "ibis"].entries()) {
    createAgent(mesh, id).message(SESSION, "from-egret-001.json", {
      from: "egret",
      to: "human",
      message_type: "consensus-proposal",
      subject: id,
      turn,
    });
  }
  const { total } = await watching(mesh);
  expect(["approvals", "rounds", "problems"].map((kind) => total(kind))).toEqual([2, 2, 0]);
});

test("a vote counts for the call of the agent that it is addressed to, where two share a filename", async () => {
  const scratch = scratchFolder();
  const [heron, ibis] = ["heron", "ibis"].map((name, turn) => {
    const agent = createAgent(scratch, name);
    const call = { to: "stork", message_type: "consensus-proposal", subject: name, turn };
    agent.message("vote", "call-001.json", call);
    return agent;
  });
  const vote = { from: "stork", to: "heron", turn: 2, vote: "agree" };
  heron.message("vote", "from-stork-001.json", { ...vote, in_response_to: "call-001.json" });
  const { all } = await watching([heron.folder, ibis.folder]);
  expect(Object.fromEntries(all("rounds").map(({ agent, status }) => [agent, status]))).toEqual({
    heron: "carried",
    ibis: "open",
  });
});

test("an answer to one agent leaves open another's request of the same filename", async () => {
  const scratch = scratchFolder();
  const [heron, ibis] = ["heron", "ibis"].map((name) => createAgent(scratch, name));
  const request = { to: "human", message_type: "proposal", timestamp: minutesAgo(9) };
  const herons = { ...request, from: "heron", subject: "Wade" };
  heron.message("tides", "to-human-001.json", herons);
  ibis.message("tides", "from-heron-001.json", herons);
  ibis.message("tides", "to-human-001.json", { ...request, subject: "Fly" });
  ibis.message("tides", "from-human-001.json", {
    ...{ from: "human", to: "ibis", timestamp: minutesAgo(1) },
    in_response_to: "to-human-001.json",
  });
  const { all } = await watching([heron.folder, ibis.folder]);
  expect(Object.fromEntries(all("approvals").map(({ agent, status }) => [agent, status]))).toEqual({
    heron: "pending",
    ibis: "answered",
  });
});
