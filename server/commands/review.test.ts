import { expect, test } from "vitest";
import { TriageBody } from "@/lib/api/triage";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { giveUp, sendAgain } from "./deliveries";
import { prepareWrite } from "./delivery/write-statements";
import { resolveFlag, verifyClaim } from "./review";
import { triage } from "./triage";

/** An agent with one message, which has a claim and a flag under each of its filenames. */
async function setUp(filenames, flag_text = "By eye") {
  const agent = createAgent(scratchFolder(), "heron");
  const message = { session_name: "tides", from_agent: "heron", timestamp: "2026-05-04T10:00:00Z" };
  filenames.forEach((filename, id) => {
    agent.insert("transport_messages", { ...message, id, filename, subject: "Ebb" });
    agent.insert("claims", { transport_msg: id, claim_id: "c1", claim_text: "It is out" });
    agent.insert("epistemic_flags", { source: filename, flag_text });
  });
  const mesh = await watching(agent.folder);
  const [[flag], [claim]] = [mesh.all("flags"), mesh.all("claims")];
  const resolved = () => agent.query("SELECT id FROM epistemic_flags WHERE resolved").length;
  return { agent, mesh, flag, claim, resolved, commands: servicesOn(mesh.engine).commands };
}

/** Closes a message's flag and its claim, either one by one or in bulk. */
async function closeAllOf(messageId, mesh, way) {
  const { commands } = servicesOn(mesh.engine);
  const [[flag], [claim]] = ["flags", "claims"].map((kind) =>
    mesh.all(kind, `messageId=${messageId}`),
  );
  const act = ({ kind, id }, action) =>
    triage(commands, "ana", TriageBody.parse({ kind, ids: [id], action, note: "Seen" }));
  if (way === "in bulk") await act(flag, "resolve").then(() => act(claim, "verify"));
  else {
    await resolveFlag(commands, "ana", flag.id, { note: "Seen" });
    await verifyClaim(commands, "ana", claim.id, { note: "Seen" });
  }
}

test("a claim and a flag are closed in the rows of every copy of their message", async () => {
  const { agent, commands, flag, claim, resolved } = await setUp([
    "from-heron-001.json",
    "to-ibis-001.json",
  ]);
  await verifyClaim(commands, "ana", claim.id, { note: "Saw it" });
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  expect([agent.query("SELECT id FROM claims WHERE verified").length, resolved()]).toEqual([2, 2]);
});

test.for(["one by one", "in bulk"])(
  "closing %s leaves alone another message that has the name of a peer's copy",
  async (way) => {
    const folder = scratchFolder();
    const [heron, ibis] = [createAgent(folder, "heron"), createAgent(folder, "ibis", null)];
    const sent = { from_agent: "heron", timestamp: "2026-05-04T10:00:00Z", turn: 1 };
    const fields = { from: { agent_id: "heron" }, subject: "Ebb" };
    heron.message("tides", "from-heron-001.json", fields);
    ibis.message("tides", "from-heron-002.json", fields);
    ["Ebb", "Flood"].forEach((subject, id) => {
      const filename = `from-heron-00${id + 1}.json`;
      heron.insert("transport_messages", { ...sent, id, session_name: "tides", filename, subject });
      heron.insert("claims", { transport_msg: id, claim_id: "c1", claim_text: subject });
      heron.insert("epistemic_flags", { source: filename, flag_text: "By eye" });
    });
    const mesh = await watching([heron.folder, ibis.folder]);
    const ebb = mesh.all("messages").find(({ subject }) => subject === "Ebb");
    expect(ebb.filenames).toHaveLength(2);
    await closeAllOf(ebb.id, mesh, way);
    expect([
      ...heron.query("SELECT claim_text FROM claims WHERE verified"),
      ...heron.query("SELECT source FROM epistemic_flags WHERE resolved"),
    ]).toEqual([{ claim_text: "Ebb" }, { source: "from-heron-001.json" }]);
  },
);

test("a flag's row is found although its text ends with a line break", async () => {
  const { commands, flag, resolved } = await setUp(["from-heron-001.json"], "By eye\n");
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  expect(resolved()).toBe(1);
});

test("rows with the same filename and text are left alone", async () => {
  const { agent, commands, flag, resolved } = await setUp(["from-heron-001.json"]);
  agent.insert("epistemic_flags", { source: "from-heron-001.json", flag_text: "By eye" });
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  expect(resolved()).toBe(0);
});

test("a resolution that was given up is no longer offered again once its flag is reopened", async () => {
  const { agent, mesh, commands, flag, resolved } = await setUp(["from-heron-001.json"]);
  const isOffered = () => mesh.all("deliveries").find((each) => each.id === id).resendable;
  const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  const [{ id }] = mesh.all("deliveries");
  await giveUp(commands, "ana", id, { note: "It is stuck" });
  holder.close();
  expect(isOffered()).toBe(true);

  await triage(
    commands,
    "bo",
    TriageBody.parse({ kind: "flags", ids: [flag.id], action: "reopen" }),
  );
  expect(isOffered()).toBe(false);
  await expect(sendAgain(commands, "ana", id)).rejects.toMatchObject({ status: 409 });
  expect(resolved()).toBe(0);
});

test("a resolution is not sent again if its flag was reopened while it had no row", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const filename = "from-heron-001.json";
  agent.message("tides", filename, { epistemic_flags: ["By eye"] });
  agent.insert("transport_messages", { session_name: "tides", from_agent: "heron", filename });
  const addRow = () => agent.insert("epistemic_flags", { source: filename, flag_text: "By eye" });
  addRow();
  const mesh = await watching(agent.folder);
  const { commands } = servicesOn(mesh.engine);
  const [flag] = mesh.all("flags");
  const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  const [{ id }] = mesh.all("deliveries");
  await giveUp(commands, "ana", id, { note: "It is stuck" });
  holder.close();

  // The agent rebuilds its table, and meanwhile the flag is only in its file.
  agent.exec("DELETE FROM epistemic_flags");
  await expect.poll(() => mesh.all("flags")[0].origins).toMatchObject([{ table: null }]);
  const reopening = TriageBody.parse({ kind: "flags", ids: [flag.id], action: "reopen" });
  await triage(commands, "bo", reopening);
  addRow();

  await expect(sendAgain(commands, "ana", id)).rejects.toMatchObject({ status: 409 });
  expect(agent.query("SELECT id FROM epistemic_flags WHERE resolved")).toEqual([]);
});

test("a triage that was given up can be sent again, unless its rows were written since", async () => {
  const { agent, mesh, commands, flag, claim, resolved } = await setUp(["from-heron-001.json"]);
  const act = (action, { kind, id }) =>
    triage(commands, "bo", TriageBody.parse({ kind, ids: [id], action }));
  async function givenUp(action) {
    const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
    const { entry } = await act(action, flag);
    const { id } = mesh.all("deliveries").find(({ key }) => key === `${entry}.0`);
    await giveUp(commands, "ana", id, { note: "It is stuck" });
    holder.close();
    return id;
  }

  const resolution = await givenUp("resolve");
  await act("verify", claim);
  expect(await sendAgain(commands, "ana", resolution)).toEqual({ failure: null });
  expect(resolved()).toBe(1);

  const reopening = await givenUp("reopen");
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  await expect(sendAgain(commands, "ana", reopening)).rejects.toThrow(/cannot be sent again/);
  expect(resolved()).toBe(1);
});

test("a flag is resolved in a table that has a column named rowid", async () => {
  const { agent, commands, flag, resolved } = await setUp(["from-heron-001.json"]);
  agent.exec("ALTER TABLE epistemic_flags ADD COLUMN rowid");
  expect(await resolveFlag(commands, "ana", flag.id, { note: "Seen" })).toEqual({ failure: null });
  expect(resolved()).toBe(1);
  const reopening = TriageBody.parse({ kind: "flags", ids: [flag.id], action: "reopen" });
  expect(await triage(commands, "bo", reopening)).toMatchObject({ failure: null });
  expect(resolved()).toBe(0);
});

test.each(["id", "source, flag_text"])(
  "a flag is resolved in a table WITHOUT ROWID whose key is %s",
  async (key) => {
    const { agent, commands, flag, resolved } = await setUp(["from-heron-001.json"]);
    agent.exec(`BEGIN; DROP TABLE epistemic_flags;
      CREATE TABLE epistemic_flags (id, source, flag_text, resolved, PRIMARY KEY (${key})) WITHOUT ROWID;
      INSERT INTO epistemic_flags VALUES (1, 'from-heron-001.json', 'By eye', 0), (2, 'notes.md', 'By eye', 0);
      COMMIT`);
    const receipt = await resolveFlag(commands, "ana", flag.id, { note: "Seen" });
    expect([receipt, resolved()]).toEqual([{ failure: null }, 1]);
    const reopening = TriageBody.parse({ kind: "flags", ids: [flag.id], action: "reopen" });
    expect(await triage(commands, "bo", reopening)).toMatchObject({ failure: null });
    expect(resolved()).toBe(0);
  },
);

test.for(["one by one", "in bulk"])(
  "closing %s finds rows whose ids are too large for a JavaScript number",
  async (way) => {
    const agent = createAgent(
      scratchFolder(),
      "heron",
      `CREATE TABLE transport_messages (id INTEGER PRIMARY KEY, session_name, filename, subject);
       CREATE TABLE claims (id INTEGER PRIMARY KEY, transport_msg, claim_id, claim_text, verified);
       CREATE TABLE epistemic_flags (id INTEGER PRIMARY KEY, source, flag_text, resolved)`,
    );
    // The second id rounds to the first.
    ["Ebb", "Flood"].forEach((subject, n) => {
      const [id, filename] = [2n ** 53n + BigInt(n), `${subject}.json`];
      agent.insert("transport_messages", { id, session_name: "tides", filename, subject });
      agent.insert("claims", { id, transport_msg: id, claim_id: "c1", claim_text: subject });
      agent.insert("epistemic_flags", { id, source: filename, flag_text: "By eye" });
    });
    const mesh = await watching(agent.folder);
    const { id } = mesh.all("messages").find(({ subject }) => subject === "Flood");
    await closeAllOf(id, mesh, way);
    expect([
      ...agent.query("SELECT claim_text FROM claims WHERE verified"),
      ...agent.query("SELECT source FROM epistemic_flags WHERE resolved"),
    ]).toEqual([{ claim_text: "Flood" }, { source: "Flood.json" }]);
  },
);

test.for(["one by one", "in bulk"])("closing %s finds a flag that is not UTF-8", async (way) => {
  const { agent, mesh, flag, resolved } = await setUp(["from-heron-001.json"]);
  agent.exec("UPDATE epistemic_flags SET flag_text = 'Caf' || CAST(x'e9' AS TEXT)");
  await expect.poll(() => mesh.all("flags")).toMatchObject([{ text: "Caf\ufffd" }]);
  await closeAllOf(flag.messageId, mesh, way);
  expect(resolved()).toBe(1);
});

test("a closing leaves alone a row whose key has since gone to another flag", async () => {
  const { agent, resolved } = await setUp(["from-heron-001.json"]);
  const db = openSqlite(agent.database);
  const write = {
    type: "flag",
    sources: ["from-heron-001.json"],
    text: "By eye",
    at: "2026-05-04",
  };
  const step = prepareWrite(db, write);
  agent.exec("UPDATE epistemic_flags SET source = 'notes.md'");
  expect(step).toThrow("its rows changed meanwhile");
  db.close();
  expect(resolved()).toBe(0);
});
