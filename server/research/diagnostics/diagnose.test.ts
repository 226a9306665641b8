import { closeSync, openSync, readdirSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Scope } from "@/lib/diagnostics/model";
import { withSignature } from "@/server/journal/signature";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { diagnose } from "./diagnose";
import { inspect } from "./inspect";

function sound() {
  const agent = createAgent(scratchFolder(), "heron");
  agent.heartbeat();
  agent.message("s", "from-heron-001.json");
  agent.insert("transport_messages", {
    session_name: "s",
    filename: "from-heron-001.json",
    processed: 1,
  });
  return agent;
}

function run({ engine }, scope) {
  const { publicKey } = engine.signer;
  return diagnose(engine.views.full, Scope.parse(scope), (job) =>
    inspect({ ...job, publicKey, scratch: scratchFolder() }),
  );
}

const problems = ({ findings }) =>
  Object.fromEntries(
    findings
      .filter(({ result }) => result === "fail" || result === "warn")
      .map(({ check, examples }) => [check, examples]),
  );
const filesOf = ({ folder }) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => [
    name,
    statSync(join(folder, name)).mtimeMs,
  ]);

test("a sound agent passes level 1 untouched, and every other result has a remedy", async () => {
  const agent = sound();
  const before = filesOf(agent);
  const report = await run(await watching(agent.folder), { level: 1 });
  expect([report.ok, problems(report), report.counts.messages]).toEqual([true, {}, 1]);
  expect(
    report.findings.filter(({ result, remedy }) => (result === "pass") !== (remedy === null)),
  ).toEqual([]);
  expect(report.findings.find(({ check }) => check === "Budgets").result).toBe("no data");
  expect(filesOf(agent)).toEqual(before);
});

test("a finding's examples are its three newest records, whatever the order of their rows", async () => {
  const agent = sound();
  for (const second of [2, 5, 1, 4, 3]) {
    agent.insert("transport_messages", {
      session_name: "s",
      filename: `waiting-${second}.json`,
      subject: `Second ${second}`,
      timestamp: `2026-03-01T10:00:0${second}Z`,
      processed: 0,
    });
  }
  const report = await run(await watching(agent.folder), { level: 1 });
  expect(Object.values(problems(report))).toContainEqual(["Second 5", "Second 4", "Second 3"]);
});

test("a masked secret is not said to be a value that was not understood", async () => {
  const agent = sound();
  agent.message("s", "from-heron-002.json", { subject: "postgres://app:barnacle77@db.example" });
  const { findings } = await run(await watching(agent.folder), { level: 3 });
  expect(JSON.stringify(findings.find(({ check }) => check === "Understood messages"))).toMatch(
    /not understood, is cut or is masked/,
  );
});

test("each level adds its own findings", async () => {
  const agent = sound();
  agent.write("transport/sessions/s/broken.json", "{");
  agent.write("transport/sessions/s/MANIFEST.json", {
    messages: [{ filename: "from-heron-001.json" }, "lost.json"],
  });
  agent.write("transport/sessions/local-coordination/mesh-state-heron.json", {
    timestamp: new Date(),
    transport: { total_messages: 9, unprocessed: 0 },
  });
  agent.insert("transport_messages", { session_name: "s", filename: "gone.json", processed: 1 });
  agent.exec("UPDATE transport_messages SET message_cid = 'abc' WHERE id = 1");
  agent.insert("claims", { transport_msg: 99, claim_text: "Lost", verified: 1 });
  const mesh = await watching(agent.folder);
  const verdict = withSignature(
    { session_id: "s", from: "human", body: "APPROVE" },
    mesh.engine.signer,
  );
  agent.write("transport/sessions/s/from-human-002.json", { ...verdict, body: "DENY" });

  expect(await run(mesh, { level: 5 })).toMatchObject({ ok: true });
  expect(problems(await run(mesh, { level: 4, subsystem: "transport" }))).toEqual({});
  const third = await run(mesh, { level: 3 });
  expect([third.ok, problems(third)]).toEqual([
    false,
    { "Readable files": ["heron/transport/sessions/s/broken.json"] },
  ]);
  const second = problems(await run(mesh, { level: 2 }));
  expect(second).toEqual({
    ...problems(third),
    "Files without rows": ["s/from-human-002.json"],
    "Rows without files": ["s/gone.json"],
    "Listed files": ["s/lost.json"],
    "Unlisted files": ["s/from-human-002.json"],
    "Mesh-state": ["total_messages is 9, against 2"],
  });
  expect(problems(await run(mesh, { level: 1 }))).toEqual({
    ...second,
    Signatures: ["s/from-human-002.json"],
    "Content ids": ["s/from-heron-001.json"],
    "Orphans in state.db": ["claims row 1 has no transport_messages row"],
  });
});

test("level 1 finds damage in a page that no list reads", async () => {
  const agent = sound();
  agent.exec("CREATE TABLE spare (x); INSERT INTO spare VALUES (1)");
  const [{ rootpage }] = agent.query("SELECT rootpage FROM sqlite_schema WHERE name = 'spare'");
  const file = openSync(agent.database, "r+");
  writeSync(file, Buffer.alloc(64, 0xff), 0, 64, 4096 * (Number(rootpage) - 1));
  closeSync(file);
  const mesh = await watching(agent.folder);
  expect((await run(mesh, { level: 3 })).ok).toBe(true);
  expect((await run(mesh, { level: 1 })).findings[0]).toMatchObject({
    check: "Integrity of state.db",
    result: "fail",
  });
});

test("a subsystem implies level 4, unless a level is given", () => {
  expect(Scope.parse({ subsystem: "knowledge" })).toEqual({ level: 4, subsystem: "knowledge" });
  expect(Scope.parse({ subsystem: "knowledge", level: "2" }).level).toBe(2);
  expect(Scope.parse({}).level).toBe(3);
});

test("a backlog that no database states has no data, and deliveries do not come from folders", async () => {
  const agent = createAgent(scratchFolder(), "heron", null);
  agent.message("s", "from-heron-001.json");
  const { findings } = await run(await watching(agent.folder), { level: 3 });
  const named = (name) => findings.find(({ check }) => check === name);
  expect(named("Backlog").result).toBe("no data");
  expect(named("Deliveries").remedy).not.toContain("folder");
});

test("the newest mesh-state is compared, under whichever of the agent's names", async () => {
  const agent = sound();
  for (const [name, day, total_messages] of [
    ["Heron", 2, 9],
    ["wader", 1, 5],
    ["ibis", 3, 7],
  ]) {
    agent.write(`transport/sessions/local-coordination/mesh-state-${name}.json`, {
      timestamp: `2026-05-0${day}T10:00:00Z`,
      transport: { total_messages },
    });
  }
  const mesh = await watching(agent.folder, { aliases: { heron: "wader" } });
  expect(problems(await run(mesh, { level: 2 }))["Mesh-state"]).toEqual([
    "total_messages is 9, against 1",
  ]);
});
