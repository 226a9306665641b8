import { cpSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reporterFor } from "@/server/commands/reporter";
import type { NatsSettings } from "@/server/platform/settings";
import { createAgent } from "@/testing/agent-folder";
import { collecting, replicaOn, type TestReplica } from "@/testing/cluster";
import { NATS_SERVER, startNats } from "@/testing/nats";
import { scratchFolder } from "@/testing/watching";
import { connectNats } from "./connect";
import { followStream } from "./follow-stream";
import { ELECTION_MS, retryFor } from "./retry";
import { ANOTHER_JOURNAL } from "./signing-key";
import { ensureStream, FACTS, SUBJECTS } from "./streams";

/** One server, whose store can be copied and later put back from that copy. */
async function natsWithBackup() {
  const store = scratchFolder();
  const { servers, urls, stop } = await startNats(store);
  onTestFinished(stop);
  async function replace(from: string, to: string): Promise<void> {
    await stop();
    rmSync(to, { recursive: true });
    cpSync(from, to, { recursive: true });
    await servers[0].start();
  }
  /** Copies the store, and returns the function that puts that copy back. */
  async function backUp() {
    const copy = scratchFolder();
    await replace(store, copy);
    return () => replace(copy, store);
  }
  return { bus: { servers: urls }, backUp };
}

/** Repeats a command that is refused while its replica has not yet reconnected. */
const soon = (command: () => Promise<unknown>) => expect.poll(command).toBeDefined();

const addKey = ({ authenticator }: TestReplica, name: string) =>
  soon(() => authenticator.keyring.create("ana", name, "viewer"));
const keysOf = ({ authenticator }: TestReplica) =>
  authenticator.keyring.list().map(({ name }) => name);

const request = ({ engine }: TestReplica, id: string) =>
  soon(() => reporterFor(engine, "wren", () => undefined).ask({ id, subject: id }));
const requestsOf = ({ all }: TestReplica) => all("approvals").map(({ subject }) => subject);

async function publishMany(bus: NatsSettings, subject: string, count: number): Promise<void> {
  const { js, nats } = await connectNats(bus, { name: "test", patienceMs: 0 });
  for (let sent = 0; sent < count; sent++) await js.publish(subject, "");
  await nats.close();
}

describe.skipIf(!NATS_SERVER)("when NATS is put back from an older copy", () => {
  test("a running replica restores the lost entries, and takes commands", async () => {
    const { bus, backUp } = await natsWithBackup();
    const replica = await replicaOn(bus);
    await addKey(replica, "a");
    const restore = await backUp();
    await addKey(replica, "b");
    await restore();

    await addKey(replica, "c");
    expect(keysOf(await replicaOn(bus)).sort()).toEqual(["a", "b", "c"]);
  });

  test("a replica that holds lost entries cannot join once another has recorded a command", async () => {
    const { bus, backUp } = await natsWithBackup();
    const stopped = await replicaOn(bus);
    await addKey(stopped, "a");
    const restore = await backUp();
    await addKey(stopped, "lost");
    stopped.stop();
    await restore();
    await addKey(await replicaOn(bus), "b");

    await expect(replicaOn(bus, { dataDir: stopped.settings.dataDir })).rejects.toThrow(
      ANOTHER_JOURNAL,
    );
    expect(keysOf(await replicaOn(bus)).sort()).toEqual(["a", "b"]);
  });

  test("a stopped replica notices the loss of a host's changes that it had only just read", async () => {
    const { bus, backUp } = await natsWithBackup();
    const stopped = await replicaOn(bus);
    const restore = await backUp();
    await publishMany(bus, SUBJECTS.facts("!"), 200);
    const agent = createAgent(scratchFolder(), "heron");
    agent.insert("lessons", { title: "Stand still" });
    const collector = await collecting({ bus, paths: [agent.folder] });
    await expect.poll(() => stopped.total("lessons")).toBe(1);
    stopped.stop();
    await collector.stop();
    await restore();

    agent.insert("lessons", { title: "Strike once" });
    await collecting(collector.settings);
    const replica = await replicaOn(bus, { dataDir: stopped.settings.dataDir });
    await expect.poll(() => replica.total("lessons")).toBe(2);
  });

  test.each([
    { later: ["c"], shown: ["a", "b", "c"] },
    { later: ["c", "d", "e"], shown: ["a", "b", "e"] },
  ])(
    "a stopped replica that had read 2 lost reports, with $later since, shows $shown",
    async ({ later, shown }) => {
      const { bus, backUp } = await natsWithBackup();
      const stopped = await replicaOn(bus);
      const restore = await backUp();
      for (const id of ["a", "b"]) await request(stopped, id);
      const { sql } = stopped.engine.journal;
      await expect.poll(() => sql.value("SELECT max(position) FROM reports")).toBe(2);
      stopped.stop();
      await restore();
      const other = await replicaOn(bus);
      for (const id of later) await request(other, id);

      const replica = await replicaOn(bus, { dataDir: stopped.settings.dataDir });
      await expect.poll(() => requestsOf(replica).sort()).toEqual(shown);
    },
  );

  test("replicas share the lost reports and the later ones", async () => {
    const { bus, backUp } = await natsWithBackup();
    const [first, second] = await Promise.all([replicaOn(bus), replicaOn(bus)]);
    await request(first, "a");
    const restore = await backUp();
    await request(first, "b");
    await expect.poll(() => requestsOf(second)).toHaveLength(2);
    await restore();

    await request(first, "c");
    for (const replica of [second, await replicaOn(bus)])
      await expect.poll(() => requestsOf(replica).sort()).toEqual(["a", "b", "c"]);
  });

  test("a reader starts again if other messages have taken the positions that it read", async () => {
    const { bus, backUp } = await natsWithBackup();
    const clients = await connectNats(bus, { name: "test", patienceMs: 0 });
    onTestFinished(() => clients.nats.close());
    const publish = (text: string) =>
      soon(() => clients.js.publish(SUBJECTS.facts("pond"), text, { msgID: text }));
    await ensureStream(clients, FACTS);
    await publish("first");
    const restoreFirst = await backUp();
    await publish("other");
    await publish("last");
    const restoreOthers = await backUp();
    await restoreFirst();
    await publish("lost");

    let read = { identity: "", texts: [] };
    const following = followStream(clients, FACTS, {
      after(identity) {
        if (identity !== read.identity) read = { identity, texts: [] };
        return read.texts.length;
      },
      take: (messages) => read.texts.push(...messages.map((message) => message.string())),
    });
    onTestFinished(following.stop);
    await expect.poll(() => read.texts).toEqual(["first", "lost"]);
    await restoreOthers();
    await expect.poll(() => read.texts).toEqual(["first", "other", "last"]);
  });

  test("a host's later changes arrive", async () => {
    const { bus, backUp } = await natsWithBackup();
    const replica = await replicaOn(bus);
    const agent = createAgent(scratchFolder(), "heron");
    await collecting({ bus, paths: [agent.folder] });
    const restore = await backUp();
    // More messages are lost than the host's heartbeats can make up for during this test.
    await publishMany(bus, SUBJECTS.facts("!"), 200);
    agent.insert("lessons", { title: "Stand still" });
    await expect.poll(() => replica.total("lessons")).toBe(1);
    await restore();

    agent.insert("lessons", { title: "Strike once" });
    await expect.poll(() => replica.total("lessons")).toBe(2);
    await expect.poll(() => replica.all("problems")).toEqual([]);
  });
});

test.skipIf(!NATS_SERVER)(
  "a stream with no leader is not believed to have lost messages",
  async () => {
    const { servers, urls, stop } = await startNats(scratchFolder(), 3);
    onTestFinished(stop);
    const clients = await connectNats(
      { servers: urls, copies: 2 },
      { name: "test", patienceMs: 0 },
    );
    onTestFinished(() => clients.nats.close());
    const { cluster } = await retryFor(ELECTION_MS, async () => {
      await ensureStream(clients, FACTS);
      await clients.js.publish(SUBJECTS.facts("pond"), "", { msgID: "only" });
      return ensureStream(clients, FACTS);
    });
    const warn = vi.spyOn(console, "warn").mockReturnValue();
    onTestFinished(() => warn.mockRestore());

    // The reader is ahead of the remaining server, as it is when a leader dies just after a message.
    await servers.find((_, place) => `s${place}` === cluster.leader).kill();
    const following = followStream(clients, FACTS, { after: () => 2, take: () => undefined });
    onTestFinished(following.stop);
    const warning = () => warn.mock.calls.flat().find((text) => /no leader|has lost/.test(text));
    await expect.poll(warning, { timeout: 2 * ELECTION_MS }).toBeDefined();
    expect(warning()).toBe("Cannot read COMPOSITOR_FACTS for now: it has no leader");
  },
  90_000,
);
