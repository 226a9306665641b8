import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY, HOUR } from "@/lib/time/moment";
import { verifyChain } from "@/server/journal/chain";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, type Watching, watching } from "@/testing/watching";
import { meshAsOf } from "./as-of";
import { digestSince } from "./digest";
import { type Observed, openRecorder } from "./recorder";
import { transitions } from "./transitions";

const PATIENT = { timeout: 15_000 };
const START = Date.parse("2026-06-01T00:00:00Z");
const iso = (time: number) => new Date(time).toISOString();

function heron() {
  const agent = createAgent(scratchFolder(), "heron");
  const message = (turn, timestamp, more) => ({
    session_name: "survey",
    filename: `from-otter-${turn}.json`,
    from_agent: "otter",
    to_agent: "heron",
    turn,
    timestamp,
    ...more,
  });
  agent.insert(
    "transport_messages",
    message(1, "2026-05-01T10:00:00Z", { processed: 1, processed_at: "2026-05-03T10:00:00Z" }),
    message(2, "2026-05-02T10:00:00Z", { processed: 1 }),
    message(3, "2026-05-04T10:00:00Z", { processed: 0 }),
  );
  agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 5, budget_spent: 1 });
  const gate = {
    sending_agent: "heron",
    receiving_agent: "otter",
    created_at: "2026-05-01T11:00:00Z",
  };
  agent.insert(
    "pending_handoffs",
    { ...gate, gate_id: "depth", status: "resolved", resolved_at: "2026-05-03T00:00:00Z" },
    { ...gate, gate_id: "width" },
  );
  agent.heartbeat();
  return agent;
}

function changesIn(observed: Observed, query = "") {
  const { items } = transitions(observed, new URLSearchParams(query), new Map());
  return items.map(({ kind, was, state }) => `${kind}: ${was} > ${state}`).reverse();
}

/** A second recorder on the engine's index, with a journal and a clock of its own. */
function recording({ engine }: Watching, days = 90, file = journalFileIn(scratchFolder())) {
  const journal = openJournal(file);
  onTestFinished(journal.close);
  const clock = { now: START };
  const { reader } = engine.views.full;
  const recorder = openRecorder(journal.sql, reader, days, () => clock.now);
  recorder.tick();
  const asOf = (time: number) => meshAsOf(reader, recorder.observed(), iso(time));
  return { recorder, clock, asOf, journal, file };
}

async function spend(watched: Watching, agent: ReturnType<typeof heron>, spent: number) {
  agent.exec(`UPDATE autonomy_budget SET budget_spent = ${spent}`);
  await vi.waitFor(() => expect(watched.all("budgets")[0]?.spent).toBe(spent), PATIENT);
}

test("changes of state are kept, and first indexing and heartbeats are not", async () => {
  const agent = heron();
  const { engine, settings, all } = await watching(agent.folder);
  const beat = new Date(Date.now() + 1000);
  agent.heartbeat(beat);
  await vi.waitFor(
    () => expect(all("agents", "id=heron")[0]?.at).toBe(beat.toISOString()),
    PATIENT,
  );
  expect(changesIn(engine.history.observed())).toEqual([]);

  const pause = join(settings.runDir, "mesh-pause");
  writeFileSync(pause, "");
  await engine.catchUp();
  rmSync(pause);
  await engine.catchUp();
  expect(changesIn(engine.history.observed(), "kind=pauses")).toEqual([
    "pauses: null > paused",
    "pauses: paused > resumed",
  ]);

  agent.exec(`UPDATE transport_messages SET processed = 1, urgency = 'high';
    UPDATE pending_handoffs SET status = 'resolved'; UPDATE autonomy_budget SET budget_spent = 5`);
  await vi.waitFor(() => {
    expect(changesIn(engine.history.observed())).toEqual(
      expect.arrayContaining([
        "messages: unprocessed > processed",
        "gates: waiting > resolved",
        "budgets: 1 of 5 > 5 of 5",
        expect.stringMatching(/^agents: \w+ > halted$/),
      ]),
    );
  }, PATIENT);
  expect(changesIn(engine.history.observed(), "kind=messages")).toHaveLength(1);
  expect(verifyChain(engine.journal.links())).toMatchObject({ intact: true, entries: 0 });
});

test("history outlives a restart and a rebuilt index, and what changed between is no observation", async () => {
  const agent = heron();
  const first = await watching(agent.folder);
  await spend(first, agent, 2);
  first.stop();
  agent.exec("UPDATE autonomy_budget SET budget_spent = 3");
  const { engine } = await watching(agent.folder, { ...first.settings, timezone: "UTC" });

  const observed = engine.history.observed();
  expect(changesIn(observed)).toEqual(["budgets: 1 of 5 > 2 of 5"]);
  expect(
    observed.watches.map(
      ({ ended }) => meshAsOf(engine.views.full.reader, observed, ended).budgets,
    ),
  ).toMatchObject([
    { value: [{ state: "2 of 5" }] },
    { value: [{ state: "3 of 5", since: null }] },
  ]);
});

test("a watched moment is observed, and one slept through is not", async () => {
  const agent = heron();
  const watched = await watching(agent.folder);
  const { recorder, clock, asOf } = recording(watched);
  await spend(watched, agent, 2);
  clock.now += 10_000;
  recorder.tick();
  clock.now += HOUR;
  recorder.tick();

  expect(asOf(START + 9999)).toMatchObject({
    budgets: { basis: "observed", value: [{ state: "1 of 5" }] },
    gates: { basis: "observed", value: [{ title: "width" }] },
    pauses: { basis: "observed", value: [] },
    backlog: { basis: "observed", value: 1 },
    messages: { basis: "reconstructed", value: 3 },
  });
  expect(asOf(START + 10_000).budgets).toMatchObject({ value: [{ state: "2 of 5" }] });
  expect(asOf(START + HOUR / 2)).toMatchObject({
    watch: null,
    budgets: { basis: "none" },
    backlog: { basis: "reconstructed" },
  });
  const { reader } = watched.engine.views.full;
  expect(digestSince(reader, recorder.observed(), iso(START + 4000), clock.now).observed).toEqual({
    spanMs: HOUR + 6000,
    watchedMs: 6000,
    changes: [{ kind: "budgets", count: 1 }],
  });
});

test("the past is reconstructed from timestamps, with a count of what has none", async () => {
  const { asOf } = recording(await watching(heron().folder));
  expect(asOf(Date.parse("2026-05-02T12:00:00Z"))).toMatchObject({
    messages: { value: 2 },
    backlog: { basis: "reconstructed", value: 1, untimed: 1 },
    gates: { basis: "reconstructed", value: { length: 2 } },
    openFlags: { basis: "none" },
    agents: { basis: "none" },
    links: [{ from: "otter", to: "heron", messages: 2 }],
  });
  expect(asOf(Date.parse("2026-05-03T12:00:00Z"))).toMatchObject({
    backlog: { value: 0 },
    gates: { value: [{ title: "width" }] },
  });
});

test("a past moment lists the halt that was waiting then", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const halt = { message_type: "halt", turn: null, timestamp: "2026-05-04T10:00:00Z" };
  agent.message("local-coordination", "halt-heron-1.json", halt);
  const { asOf } = recording(await watching(agent.folder));
  const waiting = (time) => asOf(Date.parse(`2026-05-04T${time}Z`)).approvals.value;
  expect([waiting("09:00"), waiting("11:00")]).toMatchObject([[], [{ title: "heron has halted" }]]);
});

test("history ages out, but not what still stands, and a retention of 0 keeps nothing", async () => {
  const agent = heron();
  const watched = await watching(agent.folder);
  const { recorder, clock, asOf, journal, file } = recording(watched, 2);
  await spend(watched, agent, 2);
  clock.now += 1000;
  recorder.tick();

  clock.now = START + 2 * DAY + 500;
  expect(changesIn(recorder.observed())).toHaveLength(1);
  expect([asOf(START).budgets.basis, asOf(START + 700).budgets.basis]).toEqual([
    "none",
    "observed",
  ]);
  clock.now += DAY;
  expect(asOf(clock.now).budgets).toMatchObject({ value: [{ state: "2 of 5" }] });
  expect(changesIn(recorder.observed())).toEqual([]);
  expect(journal.sql.all("SELECT state FROM states WHERE kind = 'budgets'")).toHaveLength(1);

  recorder.endWatch();
  recording(watched, 0, file);
  expect(journal.sql.all("SELECT 1 FROM states UNION SELECT 1 FROM watches")).toEqual([]);
});

test("a journal that cannot be written leaves a gap, and history then goes on", async () => {
  const complaint = vi.spyOn(console, "error").mockReturnValue();
  onTestFinished(() => complaint.mockRestore());
  const agent = heron();
  const watched = await watching(agent.folder);
  const { recorder, clock, asOf, journal } = recording(watched);
  journal.sql.run("PRAGMA query_only = 1");
  await spend(watched, agent, 2);
  for (const step of [1000, 2000, 3000]) {
    clock.now = START + step;
    if (step === 3000) journal.sql.run("PRAGMA query_only = 0");
    recorder.tick();
  }
  expect(complaint).toHaveBeenCalledOnce();
  expect(asOf(START + 1500).budgets.basis).toBe("none");
  expect(asOf(START + 3000).budgets).toMatchObject({ value: [{ state: "2 of 5" }] });
});

test("each figure of a digest is the total of the list that it leads to", async () => {
  const { engine, total } = await watching(heron().folder);
  const { dated } = digestSince(engine.views.full.reader, null, "2026-05-02T00:00:00.000Z", START);
  expect(dated.filter(({ count }) => count > 0)).toMatchObject([
    { label: "Messages sent", count: 2 },
    { label: "Messages processed", count: 1 },
  ]);
  for (const { kind, query, count } of dated) expect(total(kind, query)).toBe(count);
});

test("a format 2 journal keeps its history", async () => {
  const file = journalFileIn(scratchFolder());
  const fixture = join(import.meta.dirname, "../../journal/fixtures/format-2.sql");
  openSqlite(file).exec(readFileSync(fixture, "utf8")).close();
  const { recorder, asOf } = recording(await watching(heron().folder), 90, file);
  expect(changesIn(recorder.observed())).toEqual([
    "budgets: 4 of 5 > 5 of 5",
    "agents: nominal > halted",
    "flags: open > resolved",
  ]);
  expect(asOf(Date.parse("2026-05-20T10:45:00Z"))).toMatchObject({
    agents: { basis: "observed", value: [{ id: "heron", state: "halted" }] },
    openFlags: { basis: "observed", value: 0 },
  });
});

test("a total that no record gives has no data, whether or not the moment was watched", async () => {
  const agent = createAgent(scratchFolder(), "heron", null);
  agent.message("survey", "from-heron-001.json");
  const { asOf } = recording(await watching(agent.folder));
  const none = { basis: "none" };
  for (const time of [START, START - HOUR])
    expect(asOf(time)).toMatchObject({ backlog: none, openFlags: none, messages: { value: 1 } });
});
