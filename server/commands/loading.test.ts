import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DirectiveBody } from "@/lib/api/directives";
import { RuleBody } from "@/lib/rules/model";
import { DAY, MINUTE } from "@/lib/time/moment";
import { startPublisher } from "@/server/cluster/collector/publisher";
import { openStore } from "@/server/cluster/collector/store";
import { connectNats } from "@/server/cluster/nats/connect";
import { followLoading } from "@/server/queries/loading";
import { followMesh } from "@/server/sources/mesh";
import { sourceFact } from "@/server/sources/notices";
import { createAgent } from "@/testing/agent-folder";
import { receivingAlerts } from "@/testing/alerts";
import { collecting, natsForTest, replicaOn } from "@/testing/cluster";
import { NATS_SERVER } from "@/testing/nats";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { criticalItems } from "./alerts/critical-items";
import { sendDirective } from "./directive";
import { addPin, setMonitor } from "./pins";
import { ruleVerdicts } from "./rule-verdicts";
import { addRule } from "./rules";

const CRITICAL = { message_type: "escalation", severity: "critical" };

function ask(agent, subject, fields = {}) {
  const request = { to: "human", message_type: "proposal", subject, ...fields };
  agent.message(subject, `from-${agent.id}-001.json`, request);
}

function answer(agent, subject) {
  agent.message(subject, "from-human-001.json", {
    ...{ from: "human", turn: 2, timestamp: "2026-05-05T10:00:00Z" },
    in_response_to: `from-${agent.id}-001.json`,
  });
}

/** Follows a path into a collector's fact store, and tells `onStored` of each change. */
function follow(path, onStored, dataDir = scratchFolder()) {
  const [runDir, scratchDir] = [scratchFolder(), scratchFolder()];
  const store = openStore(join(dataDir, "ledger.db"), "private", null);
  const emit = (batches) => store.apply(batches) && onStored(batches);
  const mesh = followMesh(
    { paths: [path], traces: [], runDir, journalFile: null, isElsewhere: () => false },
    { factStore: store.factStore, emit, timezone: "UTC", publicKey: "", scratchDir },
  );
  onTestFinished(() => {
    mesh.stop();
    store.close();
  });
  return { mesh, store, runDir };
}

/** Stores that an agent's folder is being read. */
function markReading(store, { id, folder }, at = null) {
  const part = { root: folder, folder, owner: id, path: ".", table: null };
  const reading = { type: "files", state: "reading", parts: 0, schemaVersion: null };
  store.apply([{ part, upserts: [sourceFact(part, at, reading)], removals: [] }]);
}

function approveAll(commands) {
  const until = new Date(Date.now() + DAY).toISOString();
  return addRule(commands, "ana", RuleBody.parse({ until, action: "allow", request: {} }));
}

/**
 * A collector that has not read everything until `finish` is called. Its link goes down once it has
 * tried to publish `link.tries` times.
 */
async function slowCollector(settings, agent, dataDir) {
  const link = { tries: Infinity };
  const bus = await connectNats(settings, { name: "test", patienceMs: 0 });
  let wake = () => undefined;
  const { mesh, store, runDir } = follow(agent.folder, () => wake(), dataDir);
  const sender = { host: "south", runDir, heartbeatMs: 60_000, shares: "private" };
  const isUp = () => link.tries-- > 0;
  const publisher = startPublisher({ ...bus, isUp }, store, sender, (error) =>
    expect.fail(String(error)),
  );
  wake = publisher.wake;
  function stop() {
    mesh.stop();
    publisher.wake();
    return publisher.stop(4000);
  }
  onTestFinished(() => stop().then(() => bus.nats.close()));
  await mesh.firstRead;
  return { store, link, wake, finish: publisher.allSourcesRead, stop };
}

describe.skipIf(!NATS_SERVER)("while a host is loading", () => {
  async function setUp() {
    const { bus } = await natsForTest();
    const { webhooks, alerts } = await receivingAlerts();
    const replica = await replicaOn(bus, {}, { webhooks });
    const [heron, ibis] = ["heron", "ibis"].map((id) => createAgent(scratchFolder(), id));
    await collecting({ bus, paths: [ibis.folder] });
    const { engine, commands, all } = replica;
    await approveAll(commands);
    return {
      ...{ bus, engine, commands, all, heron, ibis },
      titles: () => alerts().map(({ title }) => title),
      statuses: () =>
        Object.fromEntries(all("approvals").map((each) => [each.subject, each.status])),
    };
  }

  test("rules, monitors and its own alerts wait, and then act on what still holds", async () => {
    const { bus, commands, all, heron, ibis, titles, statuses } = await setUp();
    for (const subject of ["old-plan", "new-plan"]) ask(heron, subject);
    for (const subject of ["old-storm", "new-storm"]) ask(heron, subject, CRITICAL);
    const { finish } = await slowCollector(bus, heron);
    await expect.poll(() => all("approvals")).toHaveLength(4);
    expect(all("sources", "path=south")).toMatchObject([{ state: "reading" }]);
    const toAll = DirectiveBody.parse({ to: ["all"], subject: "Lift the moorings" });
    await expect(sendDirective(commands, "ana", toAll)).rejects.toThrow("Not every agent");
    const list = { name: "approvals", query: "status=pending" };
    const { id } = await addPin(commands, "ana", { name: "Waiting", list });
    await setMonitor(commands, "ana", id, { when: "above", figure: 3, forMinutes: 0 });

    // Another host's alerts go on. Each also shows that the background work has run once more.
    for (const subject of ["flood", "fire", "frost"]) {
      ask(ibis, subject, CRITICAL);
      await expect.poll(titles).toContain(subject);
      answer(ibis, subject);
    }
    expect(all("pins")).toMatchObject([{ state: null }]);
    for (const subject of ["old-plan", "old-storm"]) answer(heron, subject);
    await expect.poll(() => all("approvals", "status=answered")).toHaveLength(5);

    finish();
    await expect.poll(statuses).toMatchObject({ "old-plan": "answered", "new-plan": "approved" });
    await expect.poll(titles).toEqual(["flood", "fire", "frost", "new-storm"]);
    await expect.poll(() => all("pins")).toMatchObject([{ state: "clear" }]);
    expect(all("sources", "path=south")).toMatchObject([{ state: "current" }]);
    expect(await sendDirective(commands, "ana", toAll)).toMatchObject({ to: ["heron", "ibis"] });
  });

  test("it is `reading` until it has sent what changed during an outage, or before a restart", async () => {
    const { bus, all, heron } = await setUp();
    const dataDir = scratchFolder();
    const { store, link, finish, stop } = await slowCollector(bus, heron, dataDir);
    const state = () => all("sources", "path=south")[0]?.state;
    finish();
    await expect.poll(state).toBe("current");

    link.tries = 0;
    // Each of these fills a fact batch.
    const lessons = ["a", "b", "c"].map((title) => ({ title, lesson_text: "x".repeat(100_000) }));
    heron.insert("lessons", ...lessons);
    const part = { root: heron.folder, path: "state.db", table: "lessons" };
    await expect.poll(() => store.factStore.countFacts(part)).toBe(3);
    await expect.poll(() => link.tries).toBeLessThan(0);
    link.tries = 2;
    await expect.poll(state).toBe("reading");
    link.tries = Infinity;
    await expect.poll(state).toBe("current");
    expect(all("lessons")).toHaveLength(3);

    await stop();
    await expect.poll(state).toBe("failing");
    const restarted = await slowCollector(bus, heron, dataDir);
    await expect.poll(state).toBe("reading");
    restarted.finish();
    await expect.poll(state).toBe("current");
  });

  test("rules go on once it is unreachable, though it left a folder half read", async () => {
    const { bus, all, heron, ibis, statuses } = await setUp();
    const { store, stop } = await slowCollector(bus, heron);
    markReading(store, heron);
    await stop();
    await expect.poll(() => all("sources", "path=south")).toMatchObject([{ state: "failing" }]);
    expect(all("sources", "state=reading")).toMatchObject([{ agent: "heron" }]);
    ask(ibis, "plan");
    await expect.poll(statuses).toEqual({ plan: "approved" });
  });

  test("rules go on though it was lost with a half-read folder that another host has too", async () => {
    const { bus, all, ibis, statuses } = await setUp();
    const { store, stop } = await slowCollector(bus, ibis);
    markReading(store, ibis, new Date(Date.now() + DAY));
    await stop();
    await expect.poll(() => all("sources", "path=south")).toMatchObject([{ state: "failing" }]);
    expect(all("sources", "state=reading")).toMatchObject([{ origins: { length: 2 } }]);
    ask(ibis, "plan");
    await expect.poll(statuses).toEqual({ plan: "approved" });
  });

  test("its critical items stay listed as they were, so that none is announced again", async () => {
    const { bus, engine, commands, all, heron } = await setUp();
    ask(heron, "storm", CRITICAL);
    const earlier = await collecting({ bus, host: "south", paths: [heron.folder] });
    await expect.poll(() => all("approvals")).toHaveLength(1);
    const listCritical = criticalItems(engine, commands.loadingPlaces);
    expect(await listCritical()).toMatchObject([{ title: "storm" }]);

    await earlier.stop();
    rmSync(join(heron.folder, "transport"), { recursive: true });
    const { finish } = await slowCollector(bus, heron);
    await expect.poll(() => all("approvals")).toEqual([]);
    expect(await listCritical()).toMatchObject([{ title: "storm" }]);
    finish();
    await expect.poll(listCritical).toEqual([]);
  });

  test("nothing waits for good: a minute for a folder, and 15 for a host", async () => {
    const { bus, engine, all, heron } = await setUp();
    const { store, wake } = await slowCollector(bus, heron);
    markReading(store, heron);
    wake();
    await expect.poll(() => all("sources", "type=files&state=reading")).toHaveLength(1);
    let now = 0;
    const loadingPlaces = followLoading(engine.views.full.reader, () => now);
    function placesAt(minutes) {
      for (; now < minutes * MINUTE; now += 500) loadingPlaces();
      return loadingPlaces().sort();
    }
    expect(placesAt(0.9)).toEqual(["@south:", `@south:${heron.folder}`]);
    expect(placesAt(1.1)).toEqual(["@south:"]);
    expect(placesAt(14.9)).toEqual(["@south:"]);
    expect(placesAt(15.1)).toEqual([]);

    // After a break, a place is waited for anew.
    now += MINUTE;
    expect(loadingPlaces()).toHaveLength(2);
  });

  test("a monitor that had just fired is announced", async () => {
    const { bus, engine, commands, all, heron, titles } = await setUp();
    await slowCollector(bus, heron);
    await expect.poll(() => all("sources", "path=south")).toMatchObject([{ state: "reading" }]);
    const list = { name: "approvals", query: "" };
    const { id, name } = await addPin(commands, "ana", { name: "Waiting", list });
    await setMonitor(commands, "ana", id, { when: "below", figure: 1, forMinutes: 0 });
    const fired = { id, name, state: "firing", detail: "", digest: null, deliveries: [] };
    await engine.journal.append("compositor", { action: "monitor.changed", ...fired });
    await expect.poll(titles).toEqual(['The monitor "Waiting" has fired']);
  });
});

test("a request whose answer is read a moment after it, as in a `git pull`, is left alone", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const { engine, all, total } = await watching(agent.folder);
  const { commands } = servicesOn(engine);
  await approveAll(commands);
  // The test runs each round of the background work itself.
  commands.stop();
  const [applyRules, listCritical] = [
    ruleVerdicts(commands),
    criticalItems(engine, commands.loadingPlaces),
  ];
  const round = () => applyRules().then(listCritical);
  await round();

  for (const subject of ["old-plan", "new-plan"]) ask(agent, subject);
  for (const subject of ["old-storm", "new-storm"]) ask(agent, subject, CRITICAL);
  await expect.poll(() => total("approvals")).toBe(4);
  expect(await round()).toEqual([]);
  for (const subject of ["old-plan", "old-storm"]) answer(agent, subject);
  await expect.poll(() => total("approvals", "status=answered")).toBe(2);

  expect(await round()).toMatchObject([{ title: "new-storm" }]);
  await engine.catchUp();
  expect(all("approvals", "status=approved")).toMatchObject([{ subject: "new-plan" }]);
});

test("a folder that appears is `reading` from before its first fact until after its last", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  ask(agent, "plan");
  agent.insert("lessons", ...Array.from({ length: 20_000 }, (_, n) => ({ title: `Lesson ${n}` })));
  const folder = scratchFolder();
  const lessonsAt = {};
  let lessons = 0;
  const { mesh } = follow(folder, (batches) => {
    for (const { part, upserts } of batches) {
      if (part.table === "lessons") lessons += upserts.length;
      const source = upserts[0]?.draft;
      if (source?.type === "files") lessonsAt[source.state] ??= lessons;
    }
  });
  await mesh.firstRead;

  renameSync(agent.folder, join(folder, "heron"));
  mesh.poll();
  await expect.poll(() => lessonsAt).toEqual({ reading: 0, current: 20_000 });
});
