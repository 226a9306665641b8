import { expect, test } from "vitest";
import { BreakerBody, DecisionBody, NamingBody } from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { TriageBody } from "@/lib/api/triage";
import { unstoppedAmong } from "@/lib/live/attention";
import { emptySlice } from "@/lib/runs/slice";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { journalFileIn } from "@/server/journal/file";
import { mergeSuggestions } from "@/server/queries/merge-suggestions";
import { livenessOf } from "@/server/queries/subsystem-checks";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { ask } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { changeBudget } from "./budget";
import { sendDirective } from "./directive";
import { answerHook } from "./hooks";
import { nameAgent } from "./naming";
import { reporterFor } from "./reporter";
import { triage } from "./triage";
import { giveVerdict } from "./verdict";

async function setUp(folder) {
  const mesh = await watching(folder);
  const { commands } = servicesOn(mesh.engine);
  return {
    ...{ mesh, commands },
    name: (id, action, other) =>
      nameAgent(commands, "ana", id, NamingBody.parse({ action, other })),
    ids: () => mesh.all("agents").map(({ id }) => id),
    suggested: () =>
      mergeSuggestions(mesh.engine.views.full.reader).map(
        ({ agent, into }) => `${agent} > ${into}`,
      ),
  };
}

test("a merge and a split lose nothing that was recorded under either name, after a rebuild too", async () => {
  const agent = createAgent(scratchFolder(), "hrn");
  agent.write(".well-known/agent-card.json", { name: "heron" });
  ask(agent, 1, { from: "heron", epistemic_flags: ["By eye"] });
  agent.insert("lessons", { title: "Mind the tide" });
  const { mesh, commands, name, ids, suggested } = await setUp(agent.folder);
  const [[request], [flag]] = [mesh.all("approvals"), mesh.all("flags")];
  await giveVerdict(
    commands,
    "ana",
    "approvals",
    request.id,
    DecisionBody.parse({ ...request, verdict: "approve" }),
  );
  await triage(
    commands,
    "ana",
    TriageBody.parse({ kind: "flags", ids: [flag.id], action: "dismiss" }),
  );
  const recorded = ({ all }) => [
    ...all("approvals").map(({ id, status }) => id + status),
    ...all("flags").map(({ id, resolved }) => id + resolved),
    ...[...all("lessons"), ...all("followups")].map(({ id }) => id),
  ];
  const before = recorded(mesh);
  expect(suggested()).toEqual(["hrn > heron"]);

  await name("hrn", "merge", "heron");
  await expect.poll(ids).toEqual(["heron"]);
  expect([mesh.all("agents")[0].watched, mesh.total("lessons", "agent=heron")]).toEqual([true, 1]);
  expect(recorded(mesh)).toEqual(before);
  const copy = scratchFolder();
  await mesh.engine.journal.backup(journalFileIn(copy));
  const rebuilt = await watching(agent.folder, { dataDir: copy });
  expect([rebuilt.total("agents"), recorded(rebuilt)]).toEqual([1, before]);

  await name("heron", "split", "hrn");
  await expect.poll(ids).toEqual(["heron", "hrn"]);
  expect([recorded(mesh), suggested()]).toEqual([before, []]);
  await expect(name("heron", "split", "hrn")).rejects.toMatchObject({ status: 404 });
  await expect(name("heron", "merge", "human")).rejects.toMatchObject({ status: 404 });
});

test("a merged agent's release restores the figures of the row that it writes", async () => {
  const folder = scratchFolder();
  const [heron, hrn] = [createAgent(folder, "heron"), createAgent(folder, "hrn")];
  heron.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 20 });
  hrn.insert("autonomy_budget", { agent_id: "hrn", budget_cutoff: 0 });
  const { mesh, commands, name } = await setUp(folder);
  const change = (agent, action) =>
    changeBudget(commands, "ana", mesh.all("budgets", `agent=${agent}`)[0].id, { action });
  await change("heron", "halt");
  await change("hrn", "halt");
  // A merged budget shows the row that changed last.
  hrn.exec("UPDATE autonomy_budget SET updated_at = '2026-01-01T00:00:00'");
  await name("hrn", "merge", "heron");
  await expect
    .poll(() => mesh.all("budgets"))
    .toMatchObject([{ origins: [{ folder: heron.folder }, {}] }]);
  await change("heron", "release");
  expect(heron.query("SELECT budget_cutoff FROM autonomy_budget")).toEqual([{ budget_cutoff: 20 }]);
});

test("an agent with only a hook keeps a pause that was given while it was merged", async () => {
  const { mesh, commands, name, ids } = await setUp(createAgent(scratchFolder(), "heron").folder);
  const check = { session: null, installedAt: new Date().toISOString() };
  const stopped = () => ["heron", "wren"].filter((key) => answerHook(commands, key, check).stop);
  const setPaused = (agent, paused) =>
    commands.breaker.set("ana", BreakerBody.parse({ agent, paused }));
  expect(stopped()).toEqual([]);
  await expect.poll(ids).toContain("wren");
  await name("wren", "merge", "heron");
  await setPaused("heron", true);
  await name("heron", "split", "wren");
  await mesh.engine.catchUp();
  expect(stopped()).toEqual(["heron", "wren"]);
  await setPaused("wren", false);
  expect(stopped()).toEqual(["heron"]);
});

test("a name that adds to a merged name is suggested for the merged agent", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  ["hrn", "hrn", "hrn-night"].forEach((from, turn) =>
    agent.message("tide", `${turn}.json`, { from, turn }),
  );
  const { name, suggested } = await setUp(agent.folder);
  await name("hrn", "merge", "heron");
  await expect.poll(suggested).toEqual(["hrn-night > heron"]);
});

test("a retired agent needs no attention and gets no directive to all, until it reports again", async () => {
  const folder = scratchFolder();
  const [heron] = [createAgent(folder, "heron"), createAgent(folder, "ibis")];
  heron.heartbeat(new Date("2026-01-01"));
  const { mesh, commands, name } = await setUp(folder);
  expect(mesh.summary().attention).toMatchObject([{ title: "heron is stale" }]);
  await name("heron", "retire");
  await expect.poll(() => mesh.summary().attention).toEqual([]);
  await sendDirective(commands, "ana", DirectiveBody.parse({ to: ["all"], subject: "Report" }));
  expect(mesh.all("directives")).toMatchObject([{ to: ["ibis"] }]);
  heron.heartbeat(new Date(Date.now() + 1000));
  await expect.poll(() => mesh.total("agents", "retired=true")).toBe(0);
});

test("a retired agent returns when it works again in a run that began earlier", async () => {
  const { mesh, name } = await setUp(createAgent(scratchFolder(), "heron").folder);
  const first = Date.parse("2026-01-01");
  const slice = emptySlice({ session: "tide", agent: "wren", from: "telemetry", createdAt: first });
  const workUntil = (last) =>
    reporterFor(mesh.engine, "wren", () => undefined).reportRuns([{ ...slice, first, last }]);
  await workUntil(first);
  await name("wren", "retire");
  await expect.poll(() => mesh.total("agents", "retired=true")).toBe(1);
  await workUntil(Date.now() + 1000);
  await expect.poll(() => mesh.total("agents", "retired=true")).toBe(0);
});

test("a retired agent fails no diagnosis, is no doubt about a pause, and is marked in metrics", async () => {
  const heron = createAgent(scratchFolder(), "heron");
  heron.heartbeat(new Date("2026-01-01"));
  const { mesh, name } = await setUp(heron.folder);
  const { url } = await apiOn(mesh.engine);
  const seen = async () => ({
    liveness: livenessOf(mesh.all("agents")).map(({ result }) => result),
    unstopped: unstoppedAmong([{ ...mesh.all("agents")[0], pauseEffect: "unconfirmed" }]).length,
    metric: /^compositor_agent_retired.* (\d)$/m.exec(
      await (await fetch(`${url}/metrics`)).text(),
    )?.[1],
  });
  expect(await seen()).toEqual({ liveness: ["fail"], unstopped: 1, metric: "0" });
  await name("heron", "retire");
  await expect.poll(seen).toEqual({ liveness: ["no data"], unstopped: 0, metric: "1" });
});

test.skipIf(!hasCorpus)(
  "the corpus's ten names become seven, and a registry's alias can be split off",
  async () => {
    const { name, ids, suggested } = await setUp(corpusDir);
    expect(suggested()).toEqual([
      "ops-session > operations-agent",
      "ops-session-ghost > ops-session",
      "psy-session > psychology-agent",
    ]);
    for (const pair of suggested().reverse())
      await name(pair.split(" > ")[0], "merge", pair.split(" > ")[1]);
    await expect.poll(ids, { timeout: 60_000 }).toHaveLength(7);
    expect(ids()).toEqual(expect.arrayContaining(["operations-agent", "psychology-agent"]));
    await name("safety-quotient-agent", "split", "psq-sub-agent");
    await name("psychology-agent", "split", "psy-session");
    await expect
      .poll(ids, { timeout: 60_000 })
      .toEqual(expect.arrayContaining(["psq-sub-agent", "psy-session"]));
  },
  180_000,
);
