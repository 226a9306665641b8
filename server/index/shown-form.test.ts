import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { KINDS } from "@/lib/model/record";
import { MASK } from "@/lib/text/mask";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { revealSecrets } from "@/server/commands/reveal-secrets";
import { resolveFlag } from "@/server/commands/review";
import { contentIds } from "@/server/platform/content-id";
import { recordDetail, wholeOf } from "@/server/queries/record";
import { search } from "@/server/queries/search/search";
import { exportDatabase } from "@/server/research/export/database";
import { exportList } from "@/server/research/export/list";
import { exportSql, runSql } from "@/server/research/sql/console";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, messagesSentTo } from "@/testing/asking";
import { querying } from "@/testing/querying";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

const SECRET = "barnacle77";
const URL_WITH_SECRET = `postgres://app:${SECRET}@db.example/app`;

function row(agent: AgentFolder, turn: number, fields: Record<string, unknown>): void {
  const place = { session_name: "survey", filename: `from-heron-${turn}.json`, turn };
  agent.insert("transport_messages", { ...place, from_agent: "heron", ...fields });
}

describe("secrets", () => {
  async function leaky() {
    const heron = createAgent(scratchFolder(), "heron");
    const file = ask(heron, 1, {
      subject: `Use ${URL_WITH_SECRET}`,
      // The excerpt ends in the middle of the URL.
      body: `${"word ".repeat(42)}${URL_WITH_SECRET}`,
      context_state: { password: SECRET },
      setl: `${"x".repeat(52)} ${URL_WITH_SECRET}`,
    });
    row(heron, 2, { subject: URL_WITH_SECRET });
    heron.insert("decision_chain", { decision_key: "connect", decision_text: URL_WITH_SECRET });
    heron.insert("epistemic_flags", { source: "from-heron-2.json", flag_text: URL_WITH_SECRET });
    const mesh = await watching(heron.folder);
    return { heron, file, mesh, reader: mesh.engine.views.full.reader };
  }

  test("are in no record, summary, search or download", async () => {
    const { mesh, reader } = await leaky();
    const records = KINDS.flatMap((kind) => mesh.all(kind));
    const told = JSON.stringify([
      records.map(({ kind, id }) => [recordDetail(reader, kind, id), wholeOf(reader, kind, id)]),
      mesh.summary(),
      await exportList(
        (query) => mesh.engine.views.full.ask("list", query),
        "records",
        new URLSearchParams(),
      ).text(),
    ]);
    expect(told).toContain(`postgres://app:${MASK}@db.example/app`);
    expect(told).not.toContain(SECRET.slice(0, 5));
    expect(search(reader, new URLSearchParams({ q: SECRET }), 0).total).toBe(0);
  });

  test("are in no answer of the SQL console", async () => {
    const asker = querying((await leaky()).mesh);
    const own = { agent: "heron", sql: "SELECT subject FROM transport_messages" };
    expect((await runSql(asker, own)).rows).toEqual([[`postgres://app:${MASK}@db.example/app`]]);
    expect(await (await exportSql(asker, { ...own, format: "csv" })).text()).toContain(MASK);
    const probe = `SELECT count(*) FROM messages WHERE concat(subject, body) LIKE '%${SECRET}%'`;
    expect((await runSql(asker, { sql: probe })).rows).toEqual([[0]]);
    for (const sql of [
      "SELECT hex(fact) FROM main.facts",
      "; /* a */ WITH o AS (SELECT * FROM originals) SELECT (SELECT record FROM o)",
      "SELECT group_key FROM facts ORDER BY group_key",
    ]) {
      await expect(runSql(asker, { sql }), sql).rejects.toMatchObject({ status: 403 });
    }
  });

  test("are in no exported database, which counts them", async () => {
    const output = join(scratchFolder(), "export.db");
    const plan = await exportDatabase((await leaky()).heron.database, "full", output);
    expect(plan.find(({ name }) => name === "decision_chain")?.masked).toBe(1);
    expect(readFileSync(output, "latin1")).toContain(MASK);
    expect(readFileSync(output, "latin1")).not.toContain(SECRET);
  });

  test("are revealed with an entry in the audit log", async () => {
    const { mesh, reader, file } = await leaky();
    const id = mesh.all("approvals")[0]?.messageId ?? "";
    expect(recordDetail(reader, "messages", id)).toMatchObject({ masked: true, cut: false });
    const { journal } = mesh.engine;
    expect(await revealSecrets({ journal, reader, actor: "ada" }, "messages", id)).toMatchObject({
      subject: `Use ${URL_WITH_SECRET}`,
      file: readFileSync(file, "utf8"),
      masked: false,
    });
    await mesh.engine.catchUp();
    expect(mesh.all("audit", "action=secret.revealed")).toMatchObject([{ actor: "ada" }]);
  });

  test("keep neither a verdict from naming the true file, nor a flag from its row", async () => {
    const { mesh, heron, file } = await leaky();
    const { commands } = servicesOn(mesh.engine);
    const { id = "", cid = "" } = mesh.all("approvals")[0] ?? {};
    await approveRequest(commands, "ada", { id, cid });
    const [operatorMessage] = Object.values(messagesSentTo(heron));
    expect(operatorMessage).toMatchObject({
      payload: { request_cid: contentIds(readFileSync(file, "utf8"))[0] },
    });
    await resolveFlag(commands, "ada", mesh.all("flags")[0]?.id ?? "", { note: "Rotated" });
    expect(heron.query("SELECT resolved FROM epistemic_flags")).toEqual([{ resolved: 1 }]);
    expect(JSON.stringify(mesh.engine.journal.sql.all("SELECT * FROM entries"))).not.toContain(
      SECRET,
    );
  });
});

test("requests that differ only in what is masked or cut are decided apart", async () => {
  const heron = createAgent(scratchFolder(), "heron");
  const long = "Dredge ".repeat(200);
  [
    { subject: "Connect", body: "postgres://app:first@db.example" },
    { subject: "Connect", body: "postgres://app:other@db.example" },
    { subject: `${long} the pond` },
    { subject: `${long} the lake` },
  ].forEach((fields, turn) => {
    heron.message("survey", `from-heron-${turn}.json`, {
      to: "human",
      message_type: "request",
      turn,
      ...fields,
    });
  });
  expect((await watching(heron.folder)).total("approvals")).toBe(4);
});

test("huge fields are cut with a caveat, and can be had whole", async () => {
  const heron = createAgent(scratchFolder(), "heron");
  const subject = "tide ".repeat(1_000_000).trim();
  const recipients = Array.from({ length: 5000 }, (_, place) => `gull-${place}`);
  const request = { to_agent: "human", message_type: "request" };
  row(heron, 1, { ...request, subject });
  row(heron, 2, { subject: "To all", to_agent: recipients.join() });
  row(heron, 3, { ...request, from_agent: "n".repeat(50_000), session_name: "s".repeat(50_000) });
  heron.write(".well-known/agent-card.json", { name: "heron", description: subject });
  heron.write(".agent-identity.json", { agent_id: "heron", hostname: subject });
  heron.heartbeat();
  const mesh = await watching(heron.folder);
  const { reader } = mesh.engine.views.full;

  expect(JSON.stringify(mesh.summary()).length).toBeLessThan(120_000);
  for (const kind of KINDS) {
    for (const record of mesh.all(kind)) expect(JSON.stringify(record).length).toBeLessThan(10_000);
  }
  expect(mesh.total("approvals")).toBe(2);
  const [first, second] = mesh.all("messages", "sort=turn");
  const caveat = 'The field "subject" is cut to 1,000 of its 4,999,999 characters.';
  expect(mesh.all("approvals", "session=survey")[0]?.caveats).toEqual([caveat]);
  expect(second?.caveats).toContain('The field "to" is cut to 100 of its 5,000 entries.');
  expect(recordDetail(reader, "messages", first?.id ?? "")).toMatchObject({
    cut: true,
    masked: false,
  });
  expect(wholeOf(reader, "messages", first?.id ?? "")).toMatchObject({ subject, cut: false });
  expect(wholeOf(reader, "messages", second?.id ?? "")).toMatchObject({ to: recipients });
  const anonymous = mesh.engine.views.open.reader;
  expect(wholeOf(anonymous, "messages", first?.id ?? "")).toMatchObject({ subject: null });
});

test("a request says how it hides text, in whichever field, and is served whole", async () => {
  const heron = createAgent(scratchFolder(), "heron");
  const file = ask(heron, 1, {
    subject: "Open \u202etxt.exe",
    body: { subject: "Sell the boat" },
    context_state: { note: "<!-- and the oars -->" },
  });
  const mesh = await watching(heron.folder);
  const [request] = mesh.all("approvals");
  expect(request).toMatchObject({
    subject: "Open ⟦U+202E⟧txt.exe",
    hiddenText: ["direction", "html"],
  });
  expect(
    recordDetail(mesh.engine.views.full.reader, "messages", request?.messageId ?? ""),
  ).toMatchObject({
    body: { subject: "Sell the boat" },
    envelope: { context_state: { note: "<!-- and the oars -->" } },
    file: readFileSync(file, "utf8"),
  });
});

test("a request that Python wrote with a NaN can be decided", async () => {
  const heron = createAgent(scratchFolder(), "heron");
  const file = ask(heron, 1, { setl: 0.5 });
  heron.write(file.slice(heron.folder.length), readFileSync(file, "utf8").replace("0.5", "NaN"));
  const mesh = await watching(heron.folder);
  expect(mesh.all("messages")).toMatchObject([
    { setl: null, caveats: [expect.stringContaining("NaN")] },
  ]);
  const { id = "", cid = "" } = mesh.all("approvals")[0] ?? {};
  await approveRequest(servicesOn(mesh.engine).commands, "ada", { id, cid });
  expect(Object.keys(messagesSentTo(heron))).toHaveLength(1);
});

test.skipIf(!hasCorpus)(
  "nothing in the corpus is masked, cut or said to be invisible",
  async () => {
    const mesh = await watching(corpusDir);
    expect(mesh.engine.views.full.reader.all("SELECT kind, id FROM originals")).toEqual([]);
    const kinds = new Set(mesh.all("messages").flatMap(({ hiddenText }) => hiddenText));
    expect([...kinds].sort()).toEqual(["html", "link-target"]);
  },
  60_000,
);
