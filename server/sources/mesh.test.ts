import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { currentPosition } from "@/server/queries/changes";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

test("says what it looked for in an empty folder, then finds the agent that appears there", async () => {
  const mesh = scratchFolder();
  const { all } = await watching(mesh);
  expect(all("problems")).toMatchObject([
    { message: expect.stringMatching(/^No agent found.*state\.db.*transport\/sessions/) },
  ]);

  createAgent(mesh, "heron").heartbeat();
  await expect
    .poll(() => all("agents"))
    .toMatchObject([{ id: "heron", status: "nominal", backlog: 0 }]);
  expect(all("problems")).toEqual([]);
});

test("follows an agent through a change of name, but not through a broken identity file", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("lessons", { title: "Check the tide table" });
  const { all, total } = await watching(agent.folder);

  agent.write(".agent-identity.json", { agent_id: "Egret" });
  await expect.poll(() => all("lessons")).toMatchObject([{ agent: "Egret" }]);
  agent.write(".agent-identity.json", "{");
  await expect.poll(() => total("problems")).toBe(1);
  expect(all("agents")).toMatchObject([{ id: "Egret" }]);
});

test("sees pause files that are made and removed by hand", async () => {
  const mesh = scratchFolder();
  for (const name of ["heron", "ibis"]) createAgent(mesh, name).heartbeat();
  const { all, settings } = await watching(mesh);
  const statuses = () => all("agents").map(({ status }) => status);

  writeFileSync(join(settings.runDir, "sync-pause-ibis"), "");
  await expect.poll(statuses).toEqual(["nominal", "paused"]);
  writeFileSync(join(settings.runDir, "mesh-pause"), "");
  await expect.poll(statuses).toEqual(["paused", "paused"]);
  for (const name of ["mesh-pause", "sync-pause-ibis"]) rmSync(join(settings.runDir, name));
  await expect.poll(statuses).toEqual(["nominal", "nominal"]);
});

test.each([
  ["", []],
  ['{"reason": "Cable work"}', []],
  ['{"reason": "Cable work",}', [expect.stringContaining("trailing comma")]],
  [Buffer.from('\uFEFF{"reason": "Cable work"}', "utf16le"), [expect.stringContaining("UTF-8")]],
  ['{"until": "teatime"}', [expect.stringContaining("teatime")]],
])(
  "a hand-made pause file counts, and says what was not read in it (%#)",
  async (text, caveats) => {
    const runDir = scratchFolder();
    writeFileSync(join(runDir, "mesh-pause"), text);
    const { all } = await watching(createAgent(scratchFolder(), "heron").folder, { runDir });
    expect(all("pauses")).toMatchObject([{ agent: null, caveats }]);
  },
);

test("a restart picks up what changed meanwhile, and forgets agents that are no longer given", async () => {
  const mesh = scratchFolder();
  const [heron, ibis] = [createAgent(mesh, "heron"), createAgent(mesh, "ibis")];
  const gone = heron.message("tides", "from-heron-001.json");
  ibis.insert("lessons", { title: "Wade slowly" });
  const first = await watching(mesh);
  const [epoch] = currentPosition(first.engine.views.full.reader).split(".");
  first.stop();

  rmSync(gone);
  heron.insert("lessons", { title: "Stand still" });
  const second = await watching(heron.folder, { dataDir: first.settings.dataDir });
  expect(currentPosition(second.engine.views.full.reader)).toContain(epoch);
  expect(second.all("lessons")).toMatchObject([{ title: "Stand still" }]);
  expect([second.total("messages"), second.total("agents")]).toEqual([0, 1]);
});

test("rebuilds an index that is not a database", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const dataDir = scratchFolder();
  writeFileSync(join(dataDir, "index.db"), "not a database at all".repeat(100));
  expect((await watching(agent.folder, { dataDir })).total("agents")).toBe(1);
});

const edit = fc.record({
  what: fc.constantFrom(
    "file",
    "file",
    "row",
    "row",
    "flag",
    "claim",
    "no file",
    "no row",
    "alias",
  ),
  agent: fc.nat(1),
  session: fc.constantFrom("tides", "reeds"),
  filename: fc.constantFrom("from-heron-001.json", "from-heron-002.json", "to-ibis-001.json"),
  from: fc.constantFrom("heron", "grey-heron"),
  text: fc.constantFrom("Unchecked", "Secondhand"),
});

test("after any edits the index equals a fresh read", async () => {
  for (const edits of fc.sample(fc.array(edit, { minLength: 30, maxLength: 40 }), {
    seed: 7,
    numRuns: 5,
  })) {
    const mesh = scratchFolder();
    const agents = [createAgent(mesh, "heron"), createAgent(mesh, "ibis")];
    const live = await watching(mesh);

    for (const { what, agent: which, session, filename, from, text } of edits) {
      const agent = agents[which];
      const here = `session_name = '${session}' AND filename = '${filename}'`;
      const edits = {
        file: () =>
          agent.message(session, filename, { from, claims: [text], epistemic_flags: [text] }),
        "no file": () => {
          rmSync(join(agent.folder, "transport/sessions", session, filename), { force: true });
        },
        row: () => {
          agent.exec(
            `REPLACE INTO transport_messages (session_name, filename, from_agent, timestamp) VALUES ('${session}', '${filename}', '${from}', '2026-05-04T10:00:00Z')`,
          );
        },
        "no row": () => {
          agent.exec(`DELETE FROM transport_messages WHERE ${here}`);
        },
        flag: () => {
          agent.insert("epistemic_flags", { source: filename, flag_text: text });
        },
        claim: () => {
          agent.exec(
            `INSERT INTO claims (transport_msg, claim_id, claim_text) SELECT id, 'c1', '${text}' FROM transport_messages WHERE ${here}`,
          );
        },
        alias: () =>
          agent.write("transport/agent-registry.json", {
            agents: { heron: { legacy_prefixes: [`from-${from}-`] } },
          }),
      };
      edits[what]();
      await new Promise((resolve) => setTimeout(resolve, 15));
    }

    const fresh = await watching(mesh);
    const held = ({ all }) =>
      ["messages", "claims", "flags", "transport-sessions", "agents"].map((kind) => all(kind));
    await expect.poll(() => held(live)).toEqual(held(fresh));
    live.stop();
    fresh.stop();
  }
});
