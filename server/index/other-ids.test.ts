import { createHash } from "node:crypto";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { changeBudget } from "@/server/commands/budget";
import { resolveFlag, verifyClaim } from "@/server/commands/review";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { discardIndex, indexFileIn } from "./file";
import { byId } from "./select";

const KINDS = [
  "messages",
  "claims",
  "flags",
  "decisions",
  "budgets",
  "gates",
  "runs",
  "approvals",
  "rounds",
  "proposals",
  "agents",
];

/** How release 0.1.0 made every id. */
const releasedId = (...key) =>
  createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 20);

const ROW = {
  ...{ session_name: "tides", filename: "from-wader-001.json", from_agent: "wader" },
  ...{ to_agent: "human", message_type: "request", subject: "Low water" },
  timestamp: "2026-05-04T10:00:00",
};

function wader() {
  const agent = createAgent(scratchFolder(), "wader");
  agent.insert("transport_messages", ROW);
  agent.insert("claims", { transport_msg: 1, claim_id: "c1", claim_text: "It is out" });
  agent.insert("epistemic_flags", { source: ROW.filename, flag_text: "By eye" });
  agent.insert("decision_chain", { decision_key: "moor" }, { decision_key: "sail" });
  agent.insert("autonomy_budget", { agent_id: "wader", budget_cutoff: 9, budget_spent: 1 });
  agent.insert("pending_handoffs", {
    gate_id: "g",
    sending_agent: "wader",
    receiving_agent: "human",
    session_name: "reeds",
    created_at: ROW.timestamp,
  });
  agent.exec(
    `CREATE TABLE spawn_log (started_at); INSERT INTO spawn_log VALUES ('${ROW.timestamp}')`,
  );
  agent.message("vote", "from-wader-002.json", {
    ...{ subject: "Move north", timestamp: ROW.timestamp, consensus: { tier: "C3" } },
  });
  return agent;
}

const CHANGES = {
  "an alias": { settings: { aliases: { wader: "heron" } } },
  "another time zone": { settings: { timezone: "Asia/Tokyo" } },
  "an edit of the subject": {
    edit: (agent) =>
      agent.exec("UPDATE transport_messages SET subject = 'Lowest water' WHERE id = 1"),
  },
  "the file's arrival, with a longer subject": {
    edit: (agent) =>
      agent.message("tides", ROW.filename, {
        ...{ from: "Wader (north bank)", to: "human", message_type: "request" },
        subject: "Low water at the north bank",
      }),
  },
};

test.each(Object.entries(CHANGES))(
  "ids and what an operator recorded outlast %s, together with a rebuild",
  async (name, { settings = {}, edit }) => {
    const agent = wader();
    const first = await watching(agent.folder);
    const { commands, research } = servicesOn(first.engine);
    const idsIn = ({ all }) => KINDS.map((kind) => all(kind, "sort=id").map(({ id }) => id));
    const one = (kind) => first.all(kind)[0].id;
    const [child, parent] = first.all("decisions");
    await resolveFlag(commands, "ana", one("flags"), { note: "Measured" });
    await verifyClaim(commands, "ana", one("claims"), { note: "Seen" });
    await changeBudget(commands, "ana", one("budgets"), { action: "halt" });
    const review = { action: "add", childId: child.id, parentId: parent.id, note: "Plainly" };
    await research.reviews.give("ana", first.engine.views.full.reader, review);
    for (const request of first.all("approvals")) await approveRequest(commands, "ana", request);
    await expect.poll(() => first.total("messages", "from=human")).toBe(3);
    const before = idsIn(first);
    await commands.finish();
    first.stop();

    agent.exec("UPDATE epistemic_flags SET resolved = 0; UPDATE claims SET verified = 0");
    edit?.(agent);
    discardIndex(indexFileIn(first.settings.dataDir));
    const again = await watching(agent.folder, { ...first.settings, ...settings });
    const { reader, ask } = again.engine.views.full;
    expect(idsIn(again).slice(0, -1)).toEqual(before.slice(0, -1));
    expect(byId(reader, "agents", "wader")).toBeDefined();
    expect(again.all("flags")).toMatchObject([{ resolved: true, note: "Measured (ana)" }]);
    expect(again.all("claims")).toMatchObject([{ verified: true, note: "Seen (ana)" }]);
    expect(again.all("budgets")).toMatchObject([{ held: { by: "ana" } }]);
    const reviews = servicesOn(again.engine).research.reviews.list("full");
    expect((await ask("lineage", reviews, "")).edges).toMatchObject([{ basis: "added" }]);
    // A verdict is on a request's words, so one whose words have changed is open again.
    expect(
      again.all("approvals", "sort=session").map(({ status }) => status),
      name,
    ).toEqual(["approved", edit ? "pending" : "approved", "approved"]);
  },
);

test("a verdict covers the repeats that it was given on, until their words change", async () => {
  const agent = wader();
  const again = { filename: "from-wader-003.json", timestamp: "2026-05-04T11:00:00" };
  agent.insert("transport_messages", { ...ROW, ...again });
  const first = await watching(agent.folder);
  const { commands } = servicesOn(first.engine);
  const [{ id, cid }] = first.all("approvals", "session=tides");
  await approveRequest(commands, "ana", { id, cid });
  await commands.finish();
  first.stop();

  discardIndex(indexFileIn(first.settings.dataDir));
  const changed = { aliases: { wader: "heron" }, timezone: "Asia/Tokyo" };
  const { all } = await watching(agent.folder, { ...first.settings, ...changed });
  const requests = () => all("approvals", "session=tides&sort=at");
  expect(requests()).toMatchObject([{ id, status: "approved", count: 2 }]);
  agent.exec(`UPDATE transport_messages SET subject = 'Sell' WHERE filename = '${again.filename}'`);
  await expect.poll(requests).toMatchObject([{ id, status: "approved" }, { status: "pending" }]);
});

test("a gate that opens again, and a round with another subject, need a new verdict", async () => {
  const agent = wader();
  const { all, engine } = await watching(agent.folder);
  const { commands } = servicesOn(engine);
  const requests = () => all("approvals", "session=reeds&session=vote&sort=session");
  const approveAll = async () => {
    for (const request of requests()) await approveRequest(commands, "ana", request);
    await commands.finish();
    await expect.poll(requests).toMatchObject([{ status: "approved" }, { status: "approved" }]);
  };
  const ids = requests().map(({ id }) => id);
  await approveAll();
  agent.exec("UPDATE pending_handoffs SET status = 'waiting', created_at = '2026-05-04T11:00:00'");
  agent.message("vote", "from-wader-002.json", {
    ...{ subject: "Move south", timestamp: ROW.timestamp, consensus: { tier: "C3" } },
  });
  await expect.poll(requests).toMatchObject(ids.map((id) => ({ id, status: "pending" })));
  await approveAll();
});

test("an edit is one change to a message that keeps its id", async () => {
  const agent = wader();
  const { all, engine } = await watching(agent.folder);
  const { channel } = engine.views.full;
  const [{ id }] = all("messages", "session=tides");
  const { position } = await channel.snapshot();
  CHANGES["an edit of the subject"].edit(agent);
  await expect
    .poll(() => all("messages", "session=tides"))
    .toMatchObject([{ id, subject: "Lowest water" }]);
  const changes = channel.catchUp(position).flatMap((event) => event.changes ?? []);
  expect(
    changes.filter(({ before, after }) => (before ?? after).kind === "messages"),
  ).toMatchObject([{ before: { id }, after: { id } }]);
});

test("the ids that the first release gave open their records, in lists and commands too", async () => {
  const { all, total, engine } = await watching(wader().folder, { aliases: { wader: "heron" } });
  const { reader } = engine.views.full;
  const at = "2026-05-04T15:00:00.000Z";
  for (const name of ["heron", "wader"]) {
    const message = releasedId("tides", name, 1, at, "Low water");
    const round = releasedId("rounds", releasedId("vote", name, 1, at, "Move north"));
    const request = releasedId("approvals", "tides", name, ROW.filename);
    const released = [
      ["messages", message],
      ["claims", releasedId("claims", message, "0 c1")],
      ["flags", releasedId("flags", message, "0 By eye")],
      ["decisions", releasedId("decisions", name, "moor")],
      ["runs", releasedId("runs", name, `${at}\n`)],
      ["rounds", round],
      ["approvals", request],
      ["approvals", releasedId("approvals", "vote", name, round)],
      ["approvals", releasedId("approvals", "reeds", name, releasedId("gates", name, "g"))],
      ["proposals", releasedId("proposals", request)],
    ];
    expect(
      released.filter(([kind, id]) => !byId(reader, kind, id)),
      name,
    ).toEqual([]);
    expect(total("claims", `messageId=${message}`)).toBe(1);
  }
  const message = releasedId("tides", "heron", 1, at, "Low water");
  await resolveFlag(servicesOn(engine).commands, "ana", releasedId("flags", message, "0 By eye"), {
    note: "Yes",
  });
  expect(all("flags")).toMatchObject([{ resolved: true }]);
});

test("copies with one name and different subjects have an id each, and both open the merged message", async () => {
  const mesh = scratchFolder();
  const [heron, ibis] = [createAgent(mesh, "heron"), createAgent(mesh, "ibis")];
  heron.insert("transport_messages", ROW);
  ibis.insert("transport_messages", { ...ROW, subject: null });
  const { all, total, engine } = await watching(mesh);
  const ids = all("messages").map(({ id }) => id);
  expect(new Set(ids).size).toBe(2);
  ibis.exec("UPDATE transport_messages SET subject = 'Low water'");
  await expect.poll(() => total("messages")).toBe(1);
  const opened = ids.map((id) => byId(engine.views.full.reader, "messages", id)?.id);
  expect(opened).toEqual([all("messages")[0].id, all("messages")[0].id]);
});

test.skipIf(!hasCorpus)(
  "the corpus's rows, claims and flags keep their links when the files arrive",
  async () => {
    const folder = join(scratchFolder(), "agent");
    cpSync(join(corpusDir, "psychology-agent"), folder, { recursive: true });
    rmSync(join(folder, "transport"), { recursive: true });
    const first = await watching(folder);
    const links = ["messages", "claims", "flags"].flatMap((kind) =>
      first.all(kind).map(({ id }) => [kind, id]),
    );
    first.stop();
    cpSync(join(corpusDir, "psychology-agent/transport"), join(folder, "transport"), {
      recursive: true,
    });
    const { reader } = (await watching(folder)).engine.views.full;
    expect(links).toHaveLength(284 + 448 + 532);
    expect(links.filter(([kind, id]) => !byId(reader, kind, id))).toEqual([]);
  },
);
