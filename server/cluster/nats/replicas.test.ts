import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BreakerBody, DecisionBody, NamingBody } from "@/lib/api/commands";
import { startIngest } from "@/server/cli/all-sources";
import { answerHook } from "@/server/commands/hooks";
import { nameAgent } from "@/server/commands/naming";
import { addPin, setMonitor } from "@/server/commands/pins";
import { reporterFor } from "@/server/commands/reporter";
import { giveVerdict } from "@/server/commands/verdict";
import { indexFileIn } from "@/server/index/file";
import { verifyChain } from "@/server/journal/chain";
import { journalFileIn } from "@/server/journal/file";
import { nextLink, openJournal } from "@/server/journal/journal";
import { assertNotMirror } from "@/server/journal/mirror";
import { signerOf } from "@/server/journal/signature";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, messagesSentTo, rowsFromHuman } from "@/testing/asking";
import { receivingAlerts } from "@/testing/alerts";
import { collecting, natsForTest, replicaOn } from "@/testing/cluster";
import { NATS_SERVER } from "@/testing/nats";
import { scratchFolder } from "@/testing/watching";
import { connectNats } from "./connect";
import * as hosts from "./follow-hosts";
import { readNext } from "./read-next";
import { seal } from "./signed";
import { ensureStream, FACTS, SIGNING_KEY, SUBJECTS } from "./streams";

function dataDirOf(format) {
  const dataDir = scratchFolder();
  const fixture = join(import.meta.dirname, `../../journal/fixtures/format-${format}.sql`);
  openSqlite(journalFileIn(dataDir)).exec(readFileSync(fixture, "utf8")).close();
  return dataDir;
}

async function clientOf(settings) {
  const bus = await connectNats(settings, { name: "test", patienceMs: 0 });
  onTestFinished(() => bus.nats.close());
  return bus;
}

const chainOf = ({ engine }) => verifyChain(engine.journal.links());

const isStopped = ({ commands }, agent) =>
  answerHook(commands, agent, { session: null, installedAt: null }).stop !== null;

describe.skipIf(!NATS_SERVER)("a replica", () => {
  test("tells a hook of a new pause while its index cannot be written", async () => {
    const { bus } = await natsForTest();
    const [stalled, other] = await Promise.all([replicaOn(bus), replicaOn(bus)]);
    vi.spyOn(console, "error").mockImplementation(() => undefined);
    const index = openSqlite(indexFileIn(stalled.settings.dataDir));
    onTestFinished(() => void index.close());
    index.exec("CREATE TRIGGER full BEFORE INSERT ON facts BEGIN SELECT raise(ABORT, 'full'); END");

    await other.commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
    await expect.poll(() => stalled.engine.mesh().stalled).toBe("full");
    expect([stalled.total("pauses"), isStopped(stalled, "wren")]).toEqual([0, true]);
    const ofOne = BreakerBody.parse({ paused: true, agent: "wren" });
    await expect(stalled.commands.breaker.set("ana", ofOne)).rejects.toMatchObject({ status: 503 });
    await expect(other.commands.breaker.set("ana", ofOne)).rejects.toMatchObject({ status: 404 });
  });

  test("whose sources are stopped while they connect starts nothing on its closed index", async () => {
    const { bus } = await natsForTest();
    const { settings, engine, stop } = await replicaOn(bus);
    stop();
    const unhandled = vi.fn();
    process.on("unhandledRejection", unhandled);
    onTestFinished(() => void process.off("unhandledRejection", unhandled));
    const connecting = vi.spyOn(hosts, "connectToHosts");

    startIngest({ ...settings, publicKey: engine.signer.publicKey }, () => undefined).stop();
    await expect.poll(() => connecting.mock.settledResults[0]?.value?.nats.isClosed()).toBe(true);
    expect(unhandled).not.toHaveBeenCalled();
  });

  test("resumes an agent that was paused under the name it had before a merge", async () => {
    const replica = await replicaOn((await natsForTest()).bus);
    const { engine, commands } = replica;
    for (const name of ["Jenny", "wren"])
      await reporterFor(engine, name, () => undefined).heartbeat({});
    await commands.breaker.set("ana", BreakerBody.parse({ paused: true, agent: "jenny" }));
    await nameAgent(commands, "ana", "jenny", NamingBody.parse({ action: "merge", other: "wren" }));
    await expect.poll(() => replica.all("pauses")).toMatchObject([{ agent: "wren" }]);
    await commands.breaker.set("ana", BreakerBody.parse({ paused: false, agent: "wren" }));
    await engine.catchUp();
    expect([replica.total("pauses"), isStopped(replica, "jenny")]).toEqual([0, false]);
  });

  test("keeps both agents paused when a paused agent is split", async () => {
    const replica = await replicaOn((await natsForTest()).bus);
    const { engine, commands } = replica;
    for (const name of ["jenny", "wren"])
      await reporterFor(engine, name, () => undefined).heartbeat({});
    await nameAgent(commands, "ana", "jenny", NamingBody.parse({ action: "merge", other: "wren" }));
    await commands.breaker.set("ana", BreakerBody.parse({ paused: true, agent: "wren" }));
    await nameAgent(commands, "ana", "wren", NamingBody.parse({ action: "split", other: "jenny" }));
    await commands.breaker.set("ana", BreakerBody.parse({ paused: false, agent: "wren" }));
    await engine.catchUp();
    expect([isStopped(replica, "jenny"), isStopped(replica, "wren")]).toEqual([true, false]);
  });
});

describe.skipIf(!NATS_SERVER)("replicas", () => {
  test("let one of ten rival verdicts through, and agree on which", async () => {
    const { bus } = await natsForTest();
    const replicas = await Promise.all([replicaOn(bus), replicaOn(bus)]);
    const agent = createAgent(scratchFolder(), "heron");
    ask(agent);
    await collecting({ bus, paths: [agent.folder] });
    for (const { all } of replicas)
      await expect
        .poll(() => all("approvals"))
        .toMatchObject([{ gateId: expect.any(String), type: "proposal" }]);

    const [{ id, cid }] = replicas[0].all("approvals");
    const body = DecisionBody.parse({ verdict: "approve", cid });
    const tries = await Promise.allSettled(
      Array.from({ length: 10 }, (_, n) =>
        giveVerdict(replicas[n % 2].commands, `op${n}`, "approvals", id, body),
      ),
    );
    const winner = `op${tries.findIndex(({ status }) => status === "fulfilled")}`;
    expect(tries.filter(({ status }) => status === "rejected")).toMatchObject(
      Array(9).fill({ reason: { status: 409, extensions: { decidedBy: winner } } }),
    );
    for (const { all } of replicas) {
      await expect
        .poll(() => all("messages", "from=human"))
        .toMatchObject([{ signature: "valid", processed: false }]);
      await expect.poll(() => all("approvals")).toMatchObject([{ outcome: { by: winner } }]);
    }
    expect(Object.keys(messagesSentTo(agent))).toEqual(["from-human-001.json"]);
    expect(rowsFromHuman(agent)).toHaveLength(1);
    await expect.poll(() => chainOf(replicas[1])).toEqual(chainOf(replicas[0]));
  });

  test("share keys and reports, and spend a sign-in link once between them", async () => {
    const { bus } = await natsForTest();
    const [a, b] = await Promise.all([replicaOn(bus), replicaOn(bus)]);
    const key = await a.authenticator.keyring.create("ana", "wren", "reporter");
    await expect.poll(() => b.authenticator.keyring.byKey(key)).toMatchObject({ role: "reporter" });

    const link = await a.authenticator.keyring.issueLink("ana", "bo");
    await expect.poll(() => chainOf(b)).toEqual(chainOf(a));
    const sessions = await Promise.all(
      [a, b].map((each) => each.authenticator.keyring.signIn(link)),
    );
    expect(sessions.filter(Boolean)).toHaveLength(1);

    const asked = { id: "r1", subject: "Prune the hedge" };
    const [wrenAtA, wrenAtB] = [a, b].map(({ engine }) =>
      reporterFor(engine, "wren", () => undefined),
    );
    await Promise.all([wrenAtA.ask(asked), wrenAtB.ask(asked)]);
    const waiting = wrenAtA.awaitVerdict("r1", 30, new AbortController().signal);
    const [{ id, cid }, ...others] = b.all("approvals");
    expect(others).toEqual([]);
    await approveRequest(b.commands, "ana", { id, cid });
    expect(await waiting).toMatchObject({ status: "approved", by: "ana", paused: false });

    await b.commands.breaker.set("ana", { paused: true, agent: null, reason: null });
    await expect.poll(() => wrenAtA.heartbeat({})).toEqual({ paused: true });
    const late = await replicaOn(bus);
    expect(late.all("approvals")).toMatchObject([{ outcome: { progress: { processed: "yes" } } }]);
  });

  test("each give a sign-in link for a name that is new to both, as they do at a first start", async () => {
    const { bus } = await natsForTest();
    const replicas = await Promise.all([replicaOn(bus), replicaOn(bus)]);
    const keyrings = replicas.map(({ authenticator }) => authenticator.keyring);
    const links = await Promise.all(keyrings.map((keyring) => keyring.issueLink("ana", "bo")));
    for (const [n, keyring] of keyrings.entries()) {
      expect(keyring.list()).toMatchObject([{ name: "bo", role: "operator" }]);
      expect(keyring.bySession(await keyring.signIn(links[n]))).toMatchObject({ name: "bo" });
    }
  });

  test("alert once for a monitor and say once that it cleared, though one joins meanwhile", async () => {
    const { bus } = await natsForTest();
    const { webhooks, alerts } = await receivingAlerts();
    const join = () => replicaOn(bus, {}, { webhooks });
    const replicas = await Promise.all([join(), join()]);
    const agent = createAgent(scratchFolder(), "heron");
    await collecting({ bus, paths: [agent.folder] });
    const list = { name: "flags", query: "resolved=false" };
    const { commands } = replicas[0];
    const { id } = await addPin(commands, "ana", { name: "Flags", list });
    await setMonitor(commands, "ana", id, { when: "above", figure: 0, forMinutes: 0 });
    const states = () => [...new Set(replicas.map(({ all }) => all("pins")[0]?.state))];
    await expect.poll(states).toEqual(["clear"]);

    agent.insert("epistemic_flags", { flag_text: "Judged by eye" });
    await expect.poll(states).toEqual(["firing"]);
    await expect.poll(alerts).toHaveLength(1);
    replicas.push(await join());
    agent.exec("UPDATE epistemic_flags SET resolved = 1");
    await expect.poll(states).toEqual(["clear"]);
    await expect.poll(alerts).toMatchObject([{ type: "alert" }, { type: "cleared" }]);
    for (const { all, total } of replicas) {
      await expect
        .poll(() => all("deliveries"))
        .toMatchObject([{ state: "done" }, { state: "done" }]);
      expect(total("audit", "action=monitor.changed")).toBe(3);
    }
    expect(alerts()).toHaveLength(2);
  });

  test("take in an existing journal, with its keys and its signing key, but not a second one", async () => {
    const { bus } = await natsForTest();
    const dataDir = dataDirOf(1);
    const first = await replicaOn(bus, { dataDir, readOnly: true });
    const second = await replicaOn(bus, { readOnly: true });
    expect(chainOf(second)).toMatchObject({ intact: true, entries: 23 });
    expect(second.engine.signer.keyId).toBe("59c6b20914528b4d");
    expect(
      second.authenticator.keyring.byKey("cmp_DsrvC3ZsTWE9KMGYC7K2mA0G5S-v1gvtdrQ-lAnU_nA"),
    ).not.toBeNull();
    expect(() => assertNotMirror(first.engine.journal)).toThrow("give its --nats");

    const stranger = scratchFolder();
    const own = openJournal(journalFileIn(stranger));
    signerOf(own);
    await own.append("cy", { action: "key.revoked", name: "x" });
    await expect(replicaOn(bus, { dataDir: stranger })).rejects.toThrow("not the cluster's");

    await second.engine.journal.append("ana", { action: "key.revoked", name: "here" });
    const fork = dataDirOf(1);
    await openJournal(journalFileIn(fork)).append("cy", { action: "key.revoked", name: "there" });
    await expect(replicaOn(bus, { dataDir: fork })).rejects.toThrow("not the cluster's");

    await replicaOn(bus, { dataDir: dataDirOf(3), readOnly: true });
    await expect
      .poll(() => second.all("approvals", "agent=wren"))
      .toMatchObject([{ subject: "Prune the hedge" }]);
  });

  test("take in a journal that has entries and no signing key yet, as `keys add` leaves it", async () => {
    const { bus } = await natsForTest();
    const dataDir = scratchFolder();
    await openJournal(journalFileIn(dataDir)).append("cy", { action: "key.revoked", name: "x" });
    await replicaOn(bus, { dataDir });
    expect(chainOf(await replicaOn(bus))).toMatchObject({ intact: true, entries: 1 });
  });

  test("pass over an entry that another key signed, and go on", async () => {
    const { bus } = await natsForTest();
    const replica = await replicaOn(bus);
    const other = openJournal(journalFileIn(scratchFolder()));
    const event = {
      action: "key.created",
      name: "intruder",
      role: "operator",
      digest: "0",
    } as const;
    const { js } = await clientOf(bus);
    await js.publish(
      SUBJECTS.journal,
      seal(signerOf(other), "entry", nextLink(other.sql, "x", event)),
    );
    await js.publish(SUBJECTS.journal, "no entry at all");

    await replica.authenticator.keyring.create("ana", "wall", "viewer");
    for (const { authenticator } of [replica, await replicaOn(bus)])
      expect(authenticator.keyring.list()).toMatchObject([{ name: "wall" }]);
  });

  test("can read a stream without a consumer, across what was purged", async () => {
    const bus = await clientOf((await natsForTest()).bus);
    await ensureStream(bus, FACTS);
    for (const host of ["north", "south", "east"]) await bus.js.publish(SUBJECTS.facts(host), host);
    await bus.manager.streams.purge(FACTS.name, { filter: SUBJECTS.facts("south") });
    const next = await readNext(bus, FACTS, 1);
    expect([next.seq, next.subject, next.string()]).toEqual([3, SUBJECTS.facts("east"), "east"]);
    expect(await readNext(bus, FACTS, 3)).toBeNull();
  });

  test("keep the signing key from NATS when they have a secret", async () => {
    const { bus } = await natsForTest();
    const { engine } = await replicaOn(bus, {}, { passphrase: "a long secret" });
    const { manager } = await clientOf(bus);
    expect((await manager.streams.getMessage(SIGNING_KEY.name, { seq: 1 })).string()).toContain(
      "ENCRYPTED",
    );
    await expect(replicaOn(bus)).rejects.toThrow("made with a COMPOSITOR_CLUSTER_SECRET");
    await expect(replicaOn(bus, {}, { passphrase: "another" })).rejects.toThrow(
      "not this cluster's",
    );
    expect((await replicaOn(bus, {}, { passphrase: "a long secret" })).engine.signer.keyId).toBe(
      engine.signer.keyId,
    );
  });

  test("hold a pause while NATS is away, say why in a clause, and record it afterwards", async () => {
    const { bus, servers } = await natsForTest();
    const replica = await replicaOn(bus);
    const { breaker } = replica.commands;
    await servers[0].kill();
    await expect.poll(() => replica.total("problems")).toBe(1);
    await breaker.set("ana", { paused: true, agent: null, reason: null });
    expect(breaker.state(null)).toMatchObject({
      paused: false,
      unrecorded: "NATS cannot be reached",
    });
    await servers[0].start();
    await expect.poll(() => breaker.state(null)).toMatchObject({ paused: true, unrecorded: null });
  });

  test("refuse commands while NATS is away, and fill streams that were lost from their mirrors", async () => {
    const { bus, servers } = await natsForTest();
    const replica = await replicaOn(bus);
    const { keyring } = replica.authenticator;
    await keyring.create("ana", "before", "viewer");
    const agent = createAgent(scratchFolder(), "heron");
    agent.insert("lessons", { title: "Stand still" });
    await collecting({ bus, paths: [agent.folder] });
    await expect.poll(() => replica.total("lessons")).toBe(1);

    await servers[0].kill();
    await expect.poll(() => replica.all("problems", "path=NATS")).toHaveLength(1);
    await expect(keyring.create("ana", "during", "viewer")).rejects.toMatchObject({ status: 503 });
    await servers[0].start();
    await expect.poll(() => replica.all("problems")).toEqual([]);

    replica.stop();
    const { manager } = await clientOf(bus);
    for await (const name of manager.streams.names()) await manager.streams.delete(name);
    await replicaOn(bus, { dataDir: replica.settings.dataDir });
    const fresh = await replicaOn(bus);
    expect(fresh.authenticator.keyring.list()).toMatchObject([{ name: "before" }]);
    await expect.poll(() => fresh.total("lessons")).toBe(1);
  });
});
