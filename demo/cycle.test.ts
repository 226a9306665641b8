import { existsSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { MINUTE } from "@/lib/time/moment";
import { sendNextMessage, cycleDueAgents } from "./schedule";
import { cycle } from "./cycle";
import { withFolders } from "./context";
import { AGENT_IDS } from "./story/agents";
import { type TestMesh, testMesh } from "./test-mesh";
import { readBudget } from "./work/budget";
import { nextDeadline } from "./work/gates";
import { send } from "./work/send";

const SESSION = "kettle-descent";
const GATE = `SELECT status FROM pending_handoffs WHERE session_name = '${SESSION}'`;
const THREAD = `SELECT * FROM transport_messages WHERE session_name = '${SESSION}' ORDER BY turn`;

function run({ demo, advance }: TestMesh, steps: number, apart = 3000) {
  for (let done = 0; done < steps; done++) {
    advance(apart);
    cycleDueAgents(demo);
    sendNextMessage(demo);
  }
}

function answer({ demo }: TestMesh, body: Record<string, string>, session = SESSION) {
  withFolders(demo.meshDir, (folder) =>
    send(
      { now: demo.clock(), random: demo.random, folder },
      {
        from: "human",
        to: "nautilus",
        type: "decision",
        session,
        thread: session,
        subject: "An answer",
        body,
      },
    ),
  );
}

function touch({ demo }: TestMesh, name: string) {
  const file = path.join(demo.runDir, name);
  writeFileSync(file, "");
  return file;
}

describe("an agent that waits for a human", () => {
  it.each([
    [{ verdict: "APPROVE" }, /^Proceeding: /, 1],
    [{ verdict: "DENY" }, /^Standing down: /, 0],
    [{ text: "How deep is it?" }, /^Noted: /, 0],
  ])("answers %o when woken", (body, subject, actions) => {
    const mesh = testMesh();
    cycleDueAgents(mesh.demo);
    answer(mesh, body);
    const wake = touch(mesh, "sync-wake-nautilus");
    cycleDueAgents(mesh.demo);

    const [, verdict, reply] = mesh.state("nautilus", THREAD);
    expect(verdict?.processed).toBe(1);
    expect(reply?.subject).toMatch(subject);
    expect(mesh.local("nautilus", GATE)).toEqual([{ status: "resolved" }]);
    expect(
      mesh.local("nautilus", `SELECT 1 FROM autonomous_actions WHERE action_type = '${SESSION}'`),
    ).toHaveLength(actions);
    expect(existsSync(wake)).toBe(false);
  });

  it("does not reply to the verdict on a held call, which is for its hook", () => {
    const mesh = testMesh();
    answer(mesh, { verdict: "APPROVE" }, "tool-calls");
    touch(mesh, "sync-wake-nautilus");
    cycleDueAgents(mesh.demo);
    expect(mesh.state("nautilus", THREAD.replace(SESSION, "tool-calls"))).toMatchObject([
      { from_agent: "human", processed: 1 },
    ]);
  });

  it("times out on the deadline, ignores a late approval, and asks something new later", () => {
    const mesh = testMesh();
    const { demo, advance, local, state } = mesh;
    const deadline = withFolders(demo.meshDir, (folder) => nextDeadline(folder("nautilus")));
    const waiting = "SELECT session_name FROM pending_handoffs WHERE status = 'waiting'";
    advance(deadline - demo.clock() - 1000);
    cycleDueAgents(demo);
    expect(local("nautilus", GATE)).toEqual([{ status: "waiting" }]);

    advance(1000);
    cycleDueAgents(demo);
    expect(local("nautilus", GATE)).toEqual([{ status: "timed-out" }]);

    answer(mesh, { verdict: "APPROVE" });
    cycle(demo, "nautilus");
    expect(state("nautilus", THREAD).at(-1)?.subject).toBe("Noted, with thanks");
    expect(local("nautilus", waiting)).toEqual([]);

    advance(5 * MINUTE);
    cycleDueAgents(demo);
    expect(local("nautilus", waiting)).toEqual([{ session_name: "rift-crossing-2" }]);
  });
});

describe("a stopped agent", () => {
  it.each([
    ["mesh-pause", "", false],
    ["sync-pause-echo", "echo", true],
  ])("is still while %s exists, and resumes after", (name, under, othersWork) => {
    const mesh = testMesh();
    run(mesh, 5);
    const pause = touch(mesh, name);
    const wake = touch(mesh, "sync-wake-echo");
    const [before, others] = [mesh.files(under), mesh.files("lantern").length];
    run(mesh, 30);
    expect(mesh.files(under)).toEqual(before);
    expect(mesh.files("lantern").length > others).toBe(othersWork);
    expect(existsSync(wake)).toBe(true);

    rmSync(pause);
    run(mesh, 30);
    expect(mesh.files(under).length).toBeGreaterThan(before.length);
  });

  it.each([
    [
      "coral",
      "autonomy_budget SET budget_spent = budget_cutoff",
      "autonomy_budget SET budget_spent = 0",
    ],
    [
      "ballast",
      "trust_budget SET budget_current = 0",
      "trust_budget SET budget_current = budget_max",
    ],
  ] as const)("%s writes one halt file and nothing else until its reset", (agent, spend, reset) => {
    const mesh = testMesh();
    mesh.local(agent, `UPDATE ${spend} RETURNING 1`);
    const before = new Set(mesh.files(agent));
    const changed = () => mesh.files(agent).filter((file) => !before.has(file));
    run(mesh, 30);
    expect(changed()).toEqual([expect.stringContaining(`halt-${agent}-`)]);

    mesh.local(agent, `UPDATE ${reset} RETURNING 1`);
    run(mesh, 30);
    expect(changed()).toContainEqual(expect.stringContaining(`from-${agent}-`));
  });
});

it("keeps its health and stops growing when it is left to run", () => {
  const mesh = testMesh();
  const messages = () => mesh.state("lantern", "SELECT id FROM transport_messages");
  const history = messages();

  for (let round = 0; round < 10; round++) {
    run(mesh, 30, 10_000);
    for (const agent of AGENT_IDS) {
      const budget = withFolders(mesh.demo.meshDir, (folder) => readBudget(folder(agent)));
      expect(budget.blocks).toBe(agent === "ballast" ? 2 : 0);
      expect(budget.spent).toBeLessThan(0.9 * (budget.cutoff ?? Infinity));
      expect(
        mesh.state(agent, "SELECT 1 FROM transport_messages WHERE processed = 0").length,
      ).toBeLessThan(5);
    }
  }

  cycle(mesh.demo, "lantern");
  expect(messages()).toHaveLength(history.length + mesh.demo.liveRowsKept);
  expect(messages()).toEqual(expect.arrayContaining(history));
  expect(mesh.files("lantern").filter((file) => file.includes("from-"))).toHaveLength(
    messages().length,
  );
});
