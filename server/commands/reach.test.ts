import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DecisionBody } from "@/lib/api/commands";
import { contentIds } from "@/server/platform/content-id";
import { createAgent } from "@/testing/agent-folder";
import { ask, SESSION } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { giveVerdict } from "./verdict";

const PROPOSAL = { to: "human", message_type: "proposal", subject: "Move" };
const escalation = (context, fields = {}) => ({
  to: "human",
  message_type: "escalation",
  content: { subject: "Gate", severity: "warning", context },
  ...fields,
});

async function setUp(prepare) {
  const folder = scratchFolder();
  const [heron, ibis] = [createAgent(folder, "heron"), createAgent(folder, "ibis")];
  const prepared = prepare(heron, ibis);
  const mesh = await watching(folder);
  const { commands } = servicesOn(mesh.engine);
  const decide = ({ id, cid }, body = { verdict: "approve" }) =>
    giveVerdict(commands, "ana", "approvals", id, DecisionBody.parse({ cid, ...body }));
  const requests = (query = "") => mesh.all("approvals", `sort=at&${query}`);
  const statuses = () =>
    requests()
      .map(({ agent, status, count }) => `${agent} ${status} ${count}`)
      .sort();
  return { heron, ibis, prepared, mesh, decide, requests, statuses };
}

test("a verdict or an answer on one agent's file leaves another's file of that name alone", async () => {
  const { heron, decide, requests, statuses } = await setUp((...agents) => {
    for (const agent of agents)
      for (const session of ["a", "b"]) agent.message(session, "to-human-001.json", PROPOSAL);
  });
  await decide(requests("agent=heron&session=a")[0]);
  heron.message("b", "from-human-001.json", {
    from: "human",
    to: "all",
    turn: 2,
    in_response_to: "to-human-001.json",
  });
  await expect
    .poll(statuses)
    .toEqual(["heron answered 1", "heron approved 1", "ibis pending 1", "ibis pending 1"]);
  expect(requests().flatMap(({ caveats }) => caveats)).toEqual([]);
});

test("a verdict covers the repeats that there were, even without their first, and no other words or later ones", async () => {
  const { heron, prepared, decide, requests, statuses } = await setUp((agent) =>
    ["Rename, try 1", "Rename, try 2", "Rename, try 3", "Delete it all"].map((context, turn) =>
      agent.message(
        SESSION,
        `from-heron-00${turn}.json`,
        escalation(context, { turn, timestamp: "2026-05-04" }),
      ),
    ),
  );
  await decide(requests().find(({ count }) => count === 3));
  rmSync(prepared[0]);
  heron.message(
    SESSION,
    "from-heron-009.json",
    escalation("Rename, try 9", { turn: 9, timestamp: "2026-05-04" }),
  );
  await expect.poll(statuses).toEqual(["heron approved 2", "heron pending 1", "heron pending 1"]);
});

test("a verdict stands when a row brings the same file another content id", async () => {
  const { heron, prepared, decide, requests } = await setUp((agent) =>
    ask(agent, 1, { body: "North — soon" }),
  );
  await decide(requests()[0]);
  const [, go] = contentIds(readFileSync(prepared, "utf8"));
  heron.insert("transport_messages", {
    session_name: SESSION,
    filename: "from-heron-001.json",
    message_cid: go,
  });
  await expect.poll(requests).toMatchObject([{ cid: go, status: "approved" }]);
});

test("what is read and checked is the asker's own file, not a peer's copy", async () => {
  const { ibis, decide, requests } = await setUp((...agents) => {
    for (const agent of agents)
      agent.message(SESSION, "from-ibis-001.json", { ...PROPOSAL, from: "ibis", body: "North" });
  });
  const [read] = requests();
  ibis.message(SESSION, "from-ibis-001.json", { ...PROPOSAL, body: "Sell the boat" });
  await expect(decide(read)).rejects.toMatchObject({ status: 409 });
});

test("a new gate on a decided file asks anew", async () => {
  const { heron, decide, requests, statuses } = await setUp((agent) => ask(agent));
  await decide(requests()[0]);
  heron.exec(`
    UPDATE pending_handoffs SET gate_id = 'again', created_at = datetime('now', '+2 seconds')`);
  await expect.poll(statuses).toEqual(["heron approved 1", "heron pending 1"]);
  await decide(requests("status=pending")[0]);
  expect(statuses()).toEqual(["heron approved 1", "heron approved 1"]);
});

test("a file that is sent again after its answer, or whose neighbour was answered, is pending", async () => {
  const { statuses } = await setUp((heron, ibis) => {
    const answer = {
      from: "human",
      message_type: "decision",
      turn: 5,
      timestamp: "2026-05-04T11:00:00Z",
    };
    heron.message("a", "from-heron-001.json", { ...PROPOSAL, timestamp: "2026-05-04T13:00:00Z" });
    heron.message("a", "from-human-001.json", { ...answer, in_response_to: "from-heron-001.json" });
    ibis.message("b", "from-ibis-001.json", {
      action_gate: { gate_status: "blocked — awaiting human review" },
    });
    ibis.message("b", "from-human-001.json", { ...answer, in_response_to: "from-ibis-007.json" });
  });
  expect(statuses()).toEqual(["heron pending 1", "ibis pending 1"]);
});

test("a proposal that opens a round at C3 is one request", async () => {
  const { requests } = await setUp((agent) =>
    agent.message(SESSION, "from-heron-001.json", {
      ...PROPOSAL,
      message_type: "consensus-proposal",
      consensus: { tier: "C3" },
    }),
  );
  expect(requests()).toMatchObject([{ type: "consensus" }]);
});

test("a deferral ends before the deadline, and when a repeat turns critical", async () => {
  const { ibis, decide, requests } = await setUp((heron, agent) => {
    ask(heron);
    agent.message("b", "from-ibis-001.json", escalation("Leak"));
  });
  for (const request of requests())
    await decide(request, {
      verdict: "defer",
      until: new Date(Date.now() + 86_400_000).toISOString(),
    });
  const [{ deadline, deferredUntil }] = requests("agent=heron");
  expect(Date.parse(deadline) - Date.parse(deferredUntil)).toBe(15 * 60_000);

  const content = { subject: "Gate", severity: "critical", context: "Leak" };
  ibis.message("b", "from-ibis-002.json", escalation("", { content, turn: 2 }));
  await expect
    .poll(() => requests("agent=ibis"))
    .toMatchObject([{ status: "pending", severity: "critical", count: 2 }]);
});

test("a verdict goes into the session's folder as it is spelled, and a date lasts until its end", async () => {
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
  const { heron, decide, requests } = await setUp((agent) =>
    agent.message("cafe\u0301", "from-heron-001.json", { ...PROPOSAL, expires_at: tomorrow }),
  );
  expect(requests()).toMatchObject([{ deadline: `${tomorrow}T23:59:59.999Z` }]);
  await decide(requests()[0]);
  expect(readdirSync(join(heron.folder, "transport/sessions"))).toEqual(["cafe\u0301"]);
});
