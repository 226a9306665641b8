import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { BreakerBody } from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { KINDS } from "@/lib/model/record";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { listen } from "@/server/api/http/listen";
import { connectNats } from "@/server/cluster/nats/connect";
import { retireHost } from "@/server/cluster/nats/retire";
import { seal } from "@/server/cluster/nats/signed";
import { ensureStream, FACTS, SUBJECTS } from "@/server/cluster/nats/streams";
import { changeBudget } from "@/server/commands/budget";
import { giveUp } from "@/server/commands/deliveries";
import { sendDirective } from "@/server/commands/directive";
import { answerHook } from "@/server/commands/hooks";
import { nameAgent } from "@/server/commands/naming";
import { reporterFor } from "@/server/commands/reporter";
import { resolveFlag } from "@/server/commands/review";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { signerOf } from "@/server/journal/signature";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, messagesSentTo, rowsFromHuman } from "@/testing/asking";
import { collecting, natsForTest, replicaOn } from "@/testing/cluster";
import { NATS_SERVER } from "@/testing/nats";
import { standIn } from "@/testing/runtimes";
import { scratchFolder, watching } from "@/testing/watching";

async function setUp({ nats = "", replica: overrides = {}, collector: more = {} } = {}) {
  const { bus } = await natsForTest(nats);
  const replica = await replicaOn(bus, overrides);
  const agent = createAgent(scratchFolder(), "heron");
  agent.heartbeat();
  const client = await connectNats(bus, { name: "test", patienceMs: 0 });
  onTestFinished(() => client.nats.close());
  const collect = () => collecting({ bus, paths: [agent.folder], ...more });
  return { bus, replica, agent, client, collect };
}

const statusOf = ({ all }, id = "heron") => all("agents", `id=${id}`)[0]?.status;

/** Pauses the mesh for five minutes, and waits until its one host has confirmed that. */
async function withLeasedHost() {
  const { replica, collect } = await setUp();
  const { breaker } = replica.commands;
  const north = await collect();
  await expect.poll(() => statusOf(replica)).toBe("nominal");
  await breaker.set("ana", BreakerBody.parse({ paused: true, leaseMinutes: 5 }));
  await expect.poll(() => breaker.state(null).hosts).toMatchObject([{ paused: true }]);
  return { replica, breaker, north };
}

/** Lets the breaker see, for one round, a time at which every lease has ended. */
function endLeases(breaker) {
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
  const lifted = breaker.liftExpiredAndRecord();
  clock.mockRestore();
  return lifted;
}

async function approve(replica, subject = "Move mooring 1") {
  const find = () =>
    replica.all("approvals").find((each) => each.subject === subject && each.gateId);
  await expect.poll(find).toBeDefined();
  const { id, cid } = find();
  return approveRequest(replica.commands, "ana", { id, cid });
}

describe.skipIf(!NATS_SERVER)("a collector", () => {
  test.skipIf(!hasCorpus)(
    "gives a replica the corpus as reading it in place does",
    async () => {
      const { bus } = await natsForTest();
      const [direct, replica] = [await watching(corpusDir), await replicaOn(bus)];
      await collecting({ bus, paths: [corpusDir] });
      // The id of a flag that no message holds comes from its folder, which has another name here.
      const recordsOf = ({ all }, kind) =>
        all(kind)
          .map((record) =>
            JSON.stringify({ ...record, ...(record.messageId === null && { id: "" }) }),
          )
          .map((json) => json.replaceAll("@north:", ""))
          .sort()
          .join();
      await expect
        .poll(() => replica.total("messages"), { timeout: 50_000 })
        .toBe(direct.total("messages"));
      const ofThisMachine = ["agents", "audit", "sources", "problems", "sensors", "psychometrics"];
      for (const kind of KINDS.filter((each) => !ofThisMachine.includes(each)))
        await expect
          .poll(() => recordsOf(replica, kind) === recordsOf(direct, kind), { message: kind })
          .toBe(true);
    },
    120_000,
  );

  test("delivers a directive, and brings its reply back", async () => {
    const { replica, agent, collect } = await setUp();
    await collect();
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    const body = DirectiveBody.parse({ to: ["heron"], subject: "Sound the bay" });
    const { id, failure } = await sendDirective(replica.commands, "ana", body);
    expect([failure, rowsFromHuman(agent).length]).toEqual([null, 1]);
    agent.message(id, "from-heron-001.json", { subject: "Nine fathoms" });
    await expect.poll(() => replica.all("followups")).toMatchObject([{ reply: "Nine fathoms" }]);
  });

  test("brings a run from a transcript, with its cost, as it grows", async () => {
    const projects = scratchFolder();
    const { replica, agent, collect } = await setUp({ collector: { transcripts: [projects] } });
    const run = transcriptWriter({ projects, cwd: agent.folder, session: "s", startsAt: 1.7e12 });
    run.call("Bash", { command: "ls" });
    await collect();
    const runs = () => replica.all("runs");
    await expect.poll(runs).toMatchObject([{ agent: "heron", costUsd: expect.closeTo(0.024, 6) }]);
    run.reply("Done");
    await expect.poll(runs).toMatchObject([{ costUsd: expect.closeTo(0.051, 6) }]);
  });

  test("keeps within a small max_payload, with a file far over it", async () => {
    const { replica, agent, collect } = await setUp({ nats: "max_payload: 4096" });
    const body = "A long tide é. ".repeat(20_000);
    agent.message("survey", "from-heron-001.json", { subject: "Large", body });
    agent.insert("lessons", ...Array.from({ length: 300 }, (_, n) => ({ title: `Lesson ${n}` })));
    await collect();
    await expect
      .poll(() => [replica.total("lessons"), replica.total("messages")])
      .toEqual([300, 1]);
    const { reader } = replica.engine.views.full;
    expect(reader.get("SELECT _body FROM messages")).toEqual({ _body: JSON.stringify(body) });
  });

  test("bounds the stream, and replicas that were away or are new come out right", async () => {
    const { bus, replica, agent, client, collect } = await setUp({
      collector: { heartbeatMs: 100 },
    });
    agent.insert("lessons", { title: "Removed meanwhile" }, { title: "Rewritten" });
    await collect();
    const away = await replicaOn(bus);
    await expect.poll(() => away.total("lessons")).toBe(2);
    away.stop();

    agent.exec("DELETE FROM lessons WHERE title = 'Removed meanwhile'");
    const textOf = ({ all }) => all("lessons").map(({ text }) => text?.slice(0, 3).trim());
    for (let n = 10; n < 40; n++) {
      agent.exec(`UPDATE lessons SET lesson_text = '${n} ${"x".repeat(200_000)}'`);
      await expect.poll(() => textOf(replica)).toEqual([String(n)]);
    }
    const stored = async () => (await client.manager.streams.info(FACTS.name)).state.bytes;
    await expect.poll(stored).toBeLessThan(2_000_000);
    for (const each of [await replicaOn(bus), await replicaOn(bus, away.settings)]) {
      await expect.poll(() => textOf(each)).toEqual(["39"]);
      expect(
        each.all("problems").filter(({ message }) => !message.includes("unreachable")),
      ).toEqual([]);
    }
  });

  test("does not purge a stream that was made anew by its positions in the old one", async () => {
    const { bus, replica, agent, client } = await setUp();
    // Move the old stream to a position that the new one will not reach during this test.
    await Promise.all(
      Array.from({ length: 500 }, () => client.js.publish(SUBJECTS.facts("_"), "")),
    );
    agent.insert("lessons", { title: "Kept" });
    const collector = await collecting({ bus, paths: [agent.folder], heartbeatMs: 300 });
    await expect.poll(() => replica.total("lessons")).toBe(1);
    await collector.stop();
    replica.stop();
    await client.manager.streams.delete(FACTS.name);
    await ensureStream(client, FACTS);

    let purges = 0;
    client.nats.subscribe(`$JS.API.STREAM.PURGE.${FACTS.name}`, {
      callback: () => {
        purges++;
      },
    });
    const asking = await replicaOn(bus);
    const restarted = await collecting(collector.settings);
    await expect.poll(() => asking.total("lessons")).toBe(1);
    asking.stop();
    await expect.poll(() => purges).toBeGreaterThan(0);
    await restarted.stop();
    expect((await replicaOn(bus)).total("lessons")).toBe(1);
  });

  test("that is away is unreachable, and catches up with what was changed and ordered meanwhile", async () => {
    const { replica, agent, collect } = await setUp();
    ask(agent);
    agent.insert("lessons", { title: "Old" });
    const collector = await collect();
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    await collector.stop();
    await expect
      .poll(() => replica.all("agents", "id=heron"))
      .toMatchObject([
        { status: "stale", reason: expect.stringContaining("Unreachable: its host north") },
      ]);

    agent.exec("UPDATE lessons SET title = 'New'");
    expect(await approve(replica)).toEqual({
      failure: expect.stringMatching(/^It waits for north, which is unreachable, until .* UTC$/),
    });
    expect(replica.summary().attention).toContainEqual(
      expect.objectContaining({ title: "Not delivered. Approved: Move mooring 1" }),
    );

    await collecting(collector.settings);
    await expect.poll(() => replica.all("deliveries")).toMatchObject([{ state: "done" }]);
    await expect.poll(() => replica.all("lessons")).toMatchObject([{ title: "New" }]);
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    expect(Object.keys(messagesSentTo(agent))).toEqual(["from-human-001.json"]);
    expect(readdirSync(collector.settings.runDir)).toEqual(["sync-wake-heron"]);
  });

  test("whose link is cut falls silent, and catches up once it is mended", async () => {
    const { bus, replica, agent } = await setUp();
    const link = { up: true, sockets: [] };
    const relay = createServer((near) => {
      if (!link.up) return void near.destroy();
      const far = connect(Number(new URL(bus.servers[0]).port), "127.0.0.1");
      link.sockets.push(near);
      pipeline(near, far, near, () => undefined);
    });
    onTestFinished(() => void relay.close());
    const servers = [(await listen(relay, { host: "127.0.0.1", port: 0 })).replace("http", "nats")];
    agent.insert("lessons", { title: "Kept" }, { title: "Removed" });
    await collecting({ bus: { servers }, paths: [agent.folder], heartbeatMs: 300 });
    await expect.poll(() => [statusOf(replica), replica.total("lessons")]).toEqual(["nominal", 2]);

    link.up = false;
    for (const socket of link.sockets) socket.destroy();
    agent.exec(
      "DELETE FROM lessons WHERE title = 'Removed'; INSERT INTO lessons (title) VALUES ('New')",
    );
    await expect.poll(() => statusOf(replica)).toBe("stale");
    expect(replica.all("problems")).toMatchObject([
      { message: expect.stringContaining("no heartbeats") },
    ]);

    link.up = true;
    await expect
      .poll(() =>
        replica
          .all("lessons")
          .map(({ title }) => title)
          .sort(),
      )
      .toEqual(["Kept", "New"]);
    await expect.poll(() => [statusOf(replica), replica.total("problems")]).toEqual(["nominal", 0]);
  });

  test.each([
    [
      "has waited too long",
      { commandTtlMinutes: 0.05 },
      /expired/,
      { body: "The bank is eroding." },
    ],
    ["is on a request that has changed since", {}, /request changed/, { body: "Sell the boat." }],
  ])(
    "is not given a verdict that %s, and the request asks anew",
    async (_, overrides, why, change) => {
      const { replica, agent, collect } = await setUp({ replica: overrides });
      ask(agent);
      await (await collect()).stop().then(() => approve(replica));
      ask(agent, 1, change);
      const dropped = () =>
        expect
          .poll(() => replica.all("deliveries"))
          .toMatchObject([{ state: "dropped", note: expect.stringMatching(why) }]);
      if ("commandTtlMinutes" in overrides) await dropped();
      await collect();
      await dropped();
      expect(messagesSentTo(agent)).toEqual({});

      await expect.poll(() => replica.all("approvals")).toMatchObject([{ status: "pending" }]);
      await expect.poll(() => statusOf(replica)).toBe("nominal");
      await expect.poll(() => replica.all("messages")[0].excerpt).toBe(change.body);
      await approve(replica);
      // The verdict that was given up has used the first number.
      await expect.poll(() => Object.keys(messagesSentTo(agent))).toEqual(["from-human-002.json"]);
    },
  );

  test("confirms a mesh-wide pause for its own host, also one that it learns of late", async () => {
    const { bus, replica, collect } = await setUp({ replica: { commandTtlMinutes: 0.001 } });
    const tern = createAgent(scratchFolder(), "tern");
    tern.heartbeat();
    const [north, south] = [
      await collect(),
      await collecting({ bus, host: "south", paths: [tern.folder] }),
    ];
    await expect.poll(() => statusOf(replica, "tern")).toBe("nominal");
    await south.stop();

    const breaker = () => replica.commands.breaker.state(null);
    const set = (body) => replica.commands.breaker.set("ana", BreakerBody.parse(body));
    expect((await set({ paused: true })).failure).toContain("south");
    await expect.poll(breaker).toMatchObject({
      paused: true,
      hosts: [
        { name: "north", paused: true, reachable: true, waiting: 0, agents: 1 },
        { name: "south", paused: false, reachable: false, waiting: 1 },
      ],
    });
    await collecting(south.settings);
    await expect.poll(breaker).toMatchObject({ hosts: [{ paused: true }, { paused: true }] });

    rmSync(join(north.settings.runDir, "mesh-pause"));
    await expect
      .poll(() => [statusOf(replica), statusOf(replica, "tern")])
      .toEqual(["nominal", "paused"]);
    await set({ paused: false });
    expect(breaker()).toMatchObject({ paused: false, pauses: [] });

    await set({ paused: true, agent: "tern", leaseMinutes: 0.02 });
    expect([north, south].map(({ settings }) => readdirSync(settings.runDir))).toEqual([
      [],
      ["sync-pause-tern"],
    ]);
    await expect.poll(() => readdirSync(south.settings.runDir)).toEqual([]);
  });

  test("that is unreachable at a resume keeps nobody else paused, unless the resume is given up", async () => {
    const { replica, collect } = await setUp();
    const { commands } = replica;
    const north = await collect();
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    const stop = () => answerHook(commands, "wren", { session: null, installedAt: null }).stop;
    await commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
    await expect.poll(() => commands.breaker.state(null).hosts).toMatchObject([{ paused: true }]);
    await north.stop();

    await commands.breaker.set("ana", BreakerBody.parse({ paused: false }));
    await expect.poll(stop).toBeNull();
    expect(commands.breaker.state(null)).toMatchObject({ paused: false, failing: [{}] });

    const failing = () => replica.all("deliveries", "state=failing");
    await expect.poll(failing).toHaveLength(1);
    await giveUp(commands, "ana", failing()[0].id, { note: "It is gone" });
    await expect.poll(stop).not.toBeNull();

    await commands.breaker.set("ana", BreakerBody.parse({ paused: false }));
    await collecting(north.settings);
    await expect.poll(() => readdirSync(north.settings.runDir)).toEqual([]);
    await expect.poll(() => statusOf(replica)).toBe("nominal");
  });

  test.for([
    [true, ["mesh-pause"]],
    [false, []],
  ])(
    "that a loading replica finds late is paused if the pause still holds: %s",
    async ([holds, files]) => {
      const { bus, replica, collect } = await setUp();
      const { breaker } = replica.commands;
      const other = await replicaOn(bus);
      const loaded = replica.engine.mesh();
      const loading = vi.spyOn(replica.engine, "mesh").mockReturnValue({ ...loaded, ready: false });
      const [pause, resume] = [true, false].map((paused) => BreakerBody.parse({ paused }));

      expect((await breaker.set("ana", pause)).failure).toContain("not read every host");
      expect(breaker.state(null).writing).toBe(1);
      await expect(breaker.set("ana", resume)).rejects.toMatchObject({ status: 503 });
      if (!holds) await other.commands.breaker.set("bo", resume);
      await expect.poll(() => replica.total("pauses")).toBe(files.length);

      const { runDir } = (await collect()).settings;
      await expect.poll(() => breaker.state(null).hosts).toHaveLength(1);
      await breaker.liftExpiredAndRecord();
      await expect.poll(() => readdirSync(runDir)).toEqual(files);
      loading.mockRestore();
      await expect.poll(() => statusOf(replica)).toBe(holds ? "paused" : "nominal");
      await expect.poll(() => breaker.state(null)).toMatchObject({ paused: holds, writing: 0 });
    },
  );

  test.for([true, false])(
    "that is unreachable at the end of a lease is paused if its file was made by hand: %s",
    async (isByHand) => {
      const { replica, breaker, north } = await withLeasedHost();
      if (isByHand) writeFileSync(join(north.settings.runDir, "mesh-pause"), "");
      // This second file shows when the replica has read the first.
      writeFileSync(join(north.settings.runDir, "sync-pause-wren"), "");
      await expect.poll(() => replica.total("pauses")).toBe(2);
      await north.stop();
      await expect.poll(() => breaker.state(null).hosts).toMatchObject([{ reachable: false }]);

      await endLeases(breaker);
      await expect.poll(() => breaker.state(null).failing).toHaveLength(1);
      await replica.engine.catchUp();
      expect(breaker.state(null)).toMatchObject({
        paused: isByHand,
        hosts: [{ paused: isByHand }],
      });
    },
  );

  test.for([2, 10])(
    "that missed a new lease of %i minutes is resumed when that ends",
    async (leaseMinutes) => {
      const { replica, breaker, north } = await withLeasedHost();
      await north.stop();
      await breaker.set("ana", BreakerBody.parse({ paused: true, leaseMinutes }));

      await endLeases(breaker);
      await expect.poll(() => breaker.state(null).paused).toBe(false);
      await expect.poll(() => replica.total("deliveries", "state=dropped")).toBe(1);
      await collecting(north.settings);
      await expect.poll(() => readdirSync(north.settings.runDir)).toEqual([]);
    },
  );

  test("keeps no pause file of an agent that was split off, once its own lease ends", async () => {
    const { replica, collect } = await setUp();
    const { engine, commands } = replica;
    const { runDir } = (await collect()).settings;
    const lease = (agent, leaseMinutes) =>
      commands.breaker.set("ana", BreakerBody.parse({ paused: true, agent, leaseMinutes }));
    await reporterFor(engine, "wren", () => undefined).heartbeat({});
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    await nameAgent(commands, "ana", "wren", { action: "merge", other: "heron" });
    await lease("heron", 5);
    await expect
      .poll(() => replica.all("pauses").map(({ origins }) => origins.length))
      .toEqual([2, 2]);
    await nameAgent(commands, "ana", "heron", { action: "split", other: "wren" });
    await lease("wren", 10);

    await endLeases(commands.breaker);
    await expect.poll(() => readdirSync(runDir)).toEqual([]);
  });

  test("that a loading replica finds late is not paused after a resume that it has yet to read", async () => {
    const { bus, replica, collect } = await setUp();
    const { breaker, journal } = replica.commands;
    const other = await replicaOn(bus);
    vi.spyOn(replica.engine, "mesh").mockReturnValue({ ...replica.engine.mesh(), ready: false });
    await breaker.set("ana", BreakerBody.parse({ paused: true }));
    await expect.poll(() => other.total("pauses")).toBe(1);

    // The colleague's resume gets into the journal just before the repeated pause would.
    const { append } = journal;
    const repeat = vi.spyOn(journal, "append").mockImplementationOnce(async (...entry) => {
      await other.commands.breaker.set("bo", BreakerBody.parse({ paused: false }));
      return append(...entry);
    });
    const { runDir } = (await collect()).settings;
    await expect.poll(() => repeat.mock.settledResults[0]?.type).toMatch(/fulfilled|rejected/);
    await replica.engine.catchUp();
    expect([readdirSync(runDir), breaker.state(null).paused]).toEqual([[], false]);
  });

  test("is not resumed by a replica whose index is stalled, except at the end of a lease", async () => {
    const { replica, collect } = await setUp();
    const { breaker } = replica.commands;
    const { runDir } = (await collect()).settings;
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    await breaker.set("ana", BreakerBody.parse({ paused: true, leaseMinutes: 5 }));
    await expect.poll(() => readdirSync(runDir)).toEqual(["mesh-pause"]);
    vi.spyOn(replica.engine, "mesh").mockReturnValue({ ...replica.engine.mesh(), stalled: "full" });

    await expect(breaker.set("ana", BreakerBody.parse({ paused: false }))).rejects.toThrow(
      /loading or stalled.*another replica/,
    );
    await endLeases(breaker);
    await expect.poll(() => readdirSync(runDir)).toEqual([]);
  });

  test("that returns after it was retired obeys no pause that was lifted meanwhile", async () => {
    const { bus, replica, collect } = await setUp();
    const collector = await collect();
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    await collector.stop();
    const { breaker } = replica.commands;
    await breaker.set("ana", BreakerBody.parse({ paused: true }));
    await retireHost(bus, "north");
    await expect.poll(() => breaker.state(null).hosts).toEqual([]);
    await breaker.set("ana", BreakerBody.parse({ paused: false }));

    await collecting(collector.settings);
    await expect.poll(() => breaker.state(null)).toMatchObject({ writing: 0, failing: [] });
    expect(readdirSync(collector.settings.runDir)).toEqual([]);
  });

  test.for(["private", "public"])(
    "that shares the %s tier puts an agent to sleep for a pause, and wakes it",
    async (shares) => {
      const { bus, replica } = await setUp();
      const agent = standIn("agentd", scratchFolder(), "tern", scratchFolder());
      await collecting({ bus, paths: [agent.folder], shares });
      await expect
        .poll(() => [
          statusOf(replica, "tern"),
          replica.total("budgets"),
          replica.total("sources", "state=current"),
        ])
        .toEqual(["nominal", Number(shares === "private"), 3]);
      for (const paused of [true, false]) {
        await replica.commands.breaker.set("ana", BreakerBody.parse({ paused, agent: "tern" }));
        await expect.poll(() => statusOf(replica, "tern")).toBe(paused ? "paused" : "nominal");
        await expect
          .poll(() => agent.query("SELECT sleep_mode FROM autonomy_budget"))
          .toEqual([{ sleep_mode: Number(paused) }]);
      }
    },
  );

  test("changes a budget and resolves a flag in the agent's own database", async () => {
    const { replica, agent, collect } = await setUp();
    agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 5, budget_spent: 5 });
    agent.insert("epistemic_flags", { source: "x.json", flag_text: "By eye" });
    await collect();
    await expect.poll(() => [replica.total("budgets"), replica.total("flags")]).toEqual([1, 1]);
    await changeBudget(replica.commands, "ana", replica.all("budgets")[0].id, { action: "reset" });
    await resolveFlag(replica.commands, "ana", replica.all("flags")[0].id, { note: "Measured" });
    expect(
      agent.query("SELECT budget_spent, resolved FROM autonomy_budget, epistemic_flags"),
    ).toEqual([{ budget_spent: 0, resolved: 1 }]);
  });

  test("obeys only its key, for its own host and folders, and each order once", async () => {
    const { bus, replica, client, collect } = await setUp();
    const { runDir } = (await collect()).settings;
    const stranger = signerOf(openJournal(journalFileIn(scratchFolder())));
    const pause = {
      type: "pause",
      agent: null,
      runDir: "@north:/x",
      filenames: ["mesh-pause"],
      content: "",
    };
    const send = async (seq, delivery, signer = replica.engine.signer, host = "north") => {
      const order = { id: `${seq}.0`, seq, at: `2026-05-0${seq}`, expiresAt: null, delivery };
      return (
        await client.nats.request(SUBJECTS.orders(host), seal(signer, "order", order))
      ).json();
    };
    const refused = (words, result = "failed") => ({
      result,
      note: expect.stringContaining(words),
    });

    expect(await send(2, pause, stranger)).toEqual(refused("not signed"));
    expect((await client.nats.request(SUBJECTS.orders("north"), "{}")).json()).toEqual(
      refused("not signed"),
    );
    expect(await send(2, { ...pause, runDir: "@south:/x" })).toEqual(
      refused("not meant for this host"),
    );
    expect(await send(2, { ...pause, filenames: ["other"] })).toEqual(refused("no pause file"));
    const write = { type: "flag", sources: [], text: "", at: "" };
    const database = `@north:${createAgent(scratchFolder(), "tern").database}`;
    expect(await send(2, { type: "write", agent: null, database, write })).toEqual(
      refused("does not watch"),
    );
    expect(readdirSync(runDir)).toEqual([]);

    expect(await send(2, pause)).toMatchObject({ result: "done" });
    expect(await send(1, { ...pause, content: null })).toEqual(refused("later command", "stale"));
    rmSync(join(runDir, "mesh-pause"));
    expect(await send(2, pause)).toMatchObject({ result: "done" });
    expect(existsSync(join(runDir, "mesh-pause"))).toBe(false);

    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, "trusted-key.pem"), stranger.publicKey);
    await collecting({ bus, host: "pinned", paths: [], dataDir });
    await collecting({ bus, host: "given", paths: [], trust: stranger.publicKey });
    for (const host of ["pinned", "given"]) {
      const own = { ...pause, runDir: `@${host}:/x` };
      expect(await send(3, own, replica.engine.signer, host)).toEqual(refused("not signed"));
      expect(await send(3, own, stranger, host)).toMatchObject({ result: "done" });
    }
  });

  test("that withholds private tiers sends no word of them, even when they are removed", async () => {
    const { replica, agent, client, collect } = await setUp({ collector: { shares: "shared" } });
    let heard = "";
    client.nats.subscribe("compositor.>", {
      callback: (_, message) => void (heard += message.string()),
    });
    agent.message("canary-session", "from-heron-001.json", { body: "canary body" });
    agent.write("transport/sessions/canary-session/broken.json", "{");
    agent.insert("lessons", { title: "canary lesson" });
    agent.insert("transport_messages", {
      session_name: "survey",
      filename: "a.json",
      subject: "canary",
    });
    await collect();
    await expect
      .poll(() => replica.all("messages"))
      .toMatchObject([{ session: "survey", subject: null }]);
    agent.exec(
      "DELETE FROM lessons; INSERT INTO decision_chain (decision_key) VALUES ('in-the-open')",
    );
    await expect.poll(() => replica.total("decisions")).toBe(1);

    expect(heard).toContain("in-the-open");
    expect(heard).not.toContain("canary");
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    expect(replica.all("skipped", "path=north")).toMatchObject([
      { reason: expect.stringContaining("sends no files") },
    ]);
  });

  test("that withholds private tiers adds nothing from them to the rows that it shares", async () => {
    const { replica, agent, client, collect } = await setUp({ collector: { shares: "shared" } });
    let heard = "";
    client.nats.subscribe("compositor.>", {
      callback: (_, message) => void (heard += message.string()),
    });
    agent.exec(`
      CREATE TABLE universal_facets (entity_type, entity_id, facet_type, facet_value);
      INSERT INTO universal_facets VALUES ('claims', 1, 'topic', 'canary facet');
      UPDATE table_visibility SET default_visibility = 'private' WHERE table_name = 'transport_messages';
      INSERT INTO transport_messages (id, session_name, filename) VALUES (1, 'canary', 'canary.json');
      INSERT INTO claims (id, transport_msg, claim_text) VALUES (1, 1, 'In the open')`);
    await collect();
    await expect.poll(() => heard).toContain("In the open");
    expect(heard).not.toContain("canary");
    await expect.poll(() => replica.all("claims")).toMatchObject([{ text: "In the open" }]);

    agent.exec("INSERT INTO table_visibility VALUES ('universal_facets', 'shared')");
    await expect
      .poll(() => replica.all("claims"))
      .toMatchObject([{ facets: ["topic:canary facet"] }]);
  });

  test("keeps the records of an agent that is renamed while NATS is away", async () => {
    const { bus, servers } = await natsForTest();
    const replica = await replicaOn(bus);
    const agent = createAgent(scratchFolder(), "heron", null);
    agent.message("survey", "from-heron-001.json", { subject: "Nine fathoms" });
    const { settings } = await collecting({ bus, paths: [agent.folder] });
    await expect.poll(() => replica.total("messages")).toBe(1);

    await servers[0].kill();
    // A first change keeps the publisher busy, so that all of the renaming goes in one fact batch.
    const store = openSqlite(join(settings.dataDir, "ledger.db"), { readonly: true });
    onTestFinished(() => void store.close());
    const ownerOf = (path) =>
      store.prepare("SELECT owner FROM parts WHERE path LIKE ?").pluck().get(path);
    agent.heartbeat();
    await expect.poll(() => ownerOf("%heartbeat%")).toBe("heron");
    agent.write(".agent-identity.json", { agent_id: "egret" });
    await expect.poll(() => ownerOf("%001.json")).toBe("egret");
    await servers[0].start();
    await expect.poll(() => replica.total("agents", "id=egret")).toBe(1);
    await expect.poll(() => replica.all("messages")).toMatchObject([{ subject: "Nine fathoms" }]);
  });

  test("whose data directory is put back from a backup still sends every change", async () => {
    const { replica, agent, collect } = await setUp();
    const titles = () => replica.all("lessons").map(({ title }) => title);
    agent.insert("lessons", { title: "First" });
    const first = await collect();
    await expect.poll(titles).toEqual(["First"]);
    await first.stop();
    const backup = scratchFolder();
    cpSync(first.settings.dataDir, backup, { recursive: true });

    const second = await collecting(first.settings);
    for (let n = 0; n < 3; n++) {
      agent.exec(`UPDATE lessons SET title = 'Draft ${n}'`);
      await expect.poll(titles).toEqual([`Draft ${n}`]);
    }
    await second.stop();
    agent.exec("UPDATE lessons SET title = 'Last'");
    await collecting({ ...first.settings, dataDir: backup, heartbeatMs: 200 });
    await expect.poll(titles).toEqual(["Last"]);
  });

  test("counts an agent that is given as a lone database among its host's agents", async () => {
    const { bus, replica, agent } = await setUp();
    await collecting({ bus, paths: [agent.database] });
    await expect
      .poll(() => replica.commands.breaker.state(null).hosts)
      .toMatchObject([{ agents: 1 }]);
  });

  test("cannot speak for the journal, and what it sends amiss is named", async () => {
    const { replica, client } = await setUp();
    const part = { root: "/a", folder: "/a", owner: "heron", path: "x", table: null };
    const send = (number, fact) =>
      client.js.publish(
        SUBJECTS.facts("odd"),
        JSON.stringify({
          ...{ ledger: "l", number, after: number - 1, mark: number === 1 ? "opens" : undefined },
          ...{ runDir: "/r", heartbeatMs: 60_000, shares: "private" },
          batches: [{ part, upserts: [fact], removals: [] }],
        }),
      );
    await send(1, { type: "verdict", key: "v", session: "s", given: {} });
    await send(2, { type: "message-row", key: "m" });
    await client.js.publish(SUBJECTS.facts("odd"), "not JSON");
    await send(3, { type: "manifest", key: "m", session: "sound", status: null, purpose: null });
    await expect.poll(() => replica.all("transport-sessions")).toMatchObject([{ name: "sound" }]);
    expect(replica.all("problems")).toMatchObject([
      { message: expect.stringMatching(/^3 of its facts/) },
    ]);
  });

  test("can be retired after NATS has lost all that it sent", async () => {
    const { bus, replica, client, collect } = await setUp();
    const collector = await collect();
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    await collector.stop();
    await client.manager.streams.purge(FACTS.name);
    await expect(retireHost(bus, "north")).rejects.toThrow("no host");
    await expect.poll(() => replica.total("sources")).toBe(0);
  });

  test("takes no name that is in use, and once retired leaves nothing behind", async () => {
    const { bus, replica, collect } = await setUp();
    const collector = await collect();
    await expect.poll(() => statusOf(replica)).toBe("nominal");
    await expect(collect()).rejects.toThrow('Another collector is running as "north"');
    await expect(retireHost(bus, "north")).rejects.toThrow("Stop the collector");
    await expect(retireHost(bus, "east")).rejects.toThrow("no host");
    await collector.stop();
    await retireHost(bus, "north");
    await expect.poll(() => [replica.total("agents"), replica.total("sources")]).toEqual([0, 0]);
    await collecting(collector.settings);
    await expect.poll(() => statusOf(replica)).toBe("nominal");
  });
});
