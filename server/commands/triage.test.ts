import { expect, test } from "vitest";
import { DirectiveBody } from "@/lib/api/directives";
import { TriageBody } from "@/lib/api/triage";
import { DAY } from "@/lib/time/moment";
import { calibrationByAgent } from "@/server/queries/statistics";
import { underminedDecisions } from "@/server/queries/triage/dependents";
import { triageQueue } from "@/server/queries/triage/queue";
import { createAgent } from "@/testing/agent-folder";
import { directDatabaseWriter, servicesOn, serving } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { sendDirective } from "./directive";
import { resolveFlag, verifyClaim } from "./review";
import { triage, undoTriage } from "./triage";

/** Gives an agent a message with rows for its flags and claims. */
function doubt(agent, turn, { flags = [], claims = [], ...fields }) {
  const filename = `from-heron-00${turn}.json`;
  const timestamp = fields.timestamp ?? "2026-05-04T10:00:00Z";
  agent.message("core-survey", filename, {
    turn,
    to: "ibis",
    epistemic_flags: flags,
    claims,
    ...fields,
  });
  agent.insert("transport_messages", {
    id: turn,
    session_name: "core-survey",
    filename,
    turn,
    from_agent: "heron",
    timestamp,
  });
  agent.insert("epistemic_flags", ...flags.map((flag_text) => ({ source: filename, flag_text })));
  agent.insert(
    "claims",
    ...claims.map(({ text, confidence }, n) => ({
      transport_msg: turn,
      claim_id: `c${n + 1}`,
      claim_text: text,
      confidence,
    })),
  );
}

async function setUp(prepare, databaseWriter = directDatabaseWriter) {
  const agent = createAgent(scratchFolder(), "heron");
  prepare(agent);
  const mesh = await watching(agent.folder);
  const services = servicesOn(mesh.engine, {
    databaseWriter,
    policy: { exposed: false, public: false, token: "a-token-for-this-test" },
  });
  const { commands } = services;
  const { reader } = mesh.engine.views.full;
  const queue = (query = "", now = Date.now()) =>
    triageQueue(reader, [], new URLSearchParams(query), now);
  return {
    ...{ agent, mesh, services, commands, reader, queue },
    texts: (query, now) => queue(query, now).items.map(({ record }) => record.text),
    act: (kind, records, action, more = {}) =>
      triage(
        commands,
        "ana",
        TriageBody.parse({ kind, ids: records.map(({ id }) => id), action, ...more }),
      ),
    resolvedRows: () => agent.query("SELECT * FROM epistemic_flags WHERE resolved").length,
  };
}

function survey(agent) {
  doubt(agent, 1, { flags: ["Old and idle"], timestamp: "2026-04-01T10:00:00Z" });
  doubt(agent, 2, { flags: ["One core only"], claims: [{ text: "Cores keep", confidence: 0.9 }] });
  doubt(agent, 3, { flags: ["By eye"] });
  doubt(agent, 4, { flags: ["by  eye."] });
  agent.insert(
    "decision_chain",
    {
      decision_key: "keep-cores",
      decision_text: "Evidence: from-heron-002.json",
      decided_date: "2026-05-06",
    },
    {
      decision_key: "cold-store",
      decision_text: "Derives from: keep cores",
      decided_date: "2026-05-07",
    },
  );
}

test("the queue ranks debt by what depends on it, says why, and shows repeats once", async () => {
  const { queue, texts } = await setUp(survey);
  expect(queue()).toMatchObject({ total: 4, records: 5 });
  expect(queue().items).toMatchObject([
    {
      record: { text: "One core only" },
      weight: 15,
      reasons: [
        "Its message is evidence for keep-cores.",
        "That is the ground of 1 further decision.",
      ],
    },
    { record: { text: "Cores keep" }, weight: 15 },
    { ids: { length: 2 }, reasons: ["It was raised 2 times."] },
    { record: { text: "Old and idle" }, reasons: ["Nothing is known to depend on it."] },
  ]);
  expect([texts("show=stale"), texts("kind=claims"), texts("q=idle")]).toEqual([
    ["Old and idle"],
    ["Cores keep"],
    ["Old and idle"],
  ]);
});

test("each action reaches the agent's rows, and is undone step by step, sparing what changed since", async () => {
  const { mesh, commands, act, resolvedRows } = await setUp(survey);
  const flags = mesh.all("flags");
  const first = await act("flags", flags, "dismiss");
  expect([first.changed, resolvedRows(), mesh.summary().debt.open]).toEqual([4, 4, 0]);
  await expect(act("flags", flags, "resolve")).rejects.toMatchObject({ status: 409 });
  const second = await act("flags", flags.slice(0, 1), "reopen");
  expect(await undoTriage(commands, "bo", first.entry)).toMatchObject({ changed: 3, unchanged: 1 });
  await undoTriage(commands, "bo", second.entry);
  expect([resolvedRows(), mesh.all("flags", "resolved=true")]).toMatchObject([
    1,
    [{ triage: { action: "dismiss" } }],
  ]);
  await undoTriage(commands, "bo", first.entry);
  await expect.poll(() => mesh.all("flags")).toEqual(flags);
  expect(resolvedRows()).toBe(0);
  await expect(undoTriage(commands, "bo", first.entry)).rejects.toMatchObject({ status: 409 });
  await expect(undoTriage(commands, "bo", NaN)).rejects.toMatchObject({ status: 404 });
});

test("one wrong id, or an action of the wrong kind, changes nothing", async () => {
  const { mesh, act } = await setUp(survey);
  const flags = mesh.all("flags");
  await expect(act("flags", [...flags, { id: "none" }], "resolve")).rejects.toMatchObject({
    status: 404,
  });
  await expect(act("flags", flags, "refute")).rejects.toMatchObject({ status: 400 });
  await expect(act("both", [...flags, ...mesh.all("claims")], "resolve")).rejects.toMatchObject({
    status: 400,
  });
  expect([mesh.total("audit"), mesh.all("flags")]).toEqual([0, flags]);
});

test("what is snoozed or handed over comes back, and a duplicate names its original", async () => {
  const { agent, mesh, commands, act, texts } = await setUp(survey);
  const [idle, one, eye, again] = ["Old and idle", "One core only", "By eye", "by  eye."].map(
    (text) => mesh.all("flags").find((flag) => flag.text === text),
  );
  await act("flags", [idle], "snooze");
  await act("flags", [eye, again], "duplicate", { duplicateOf: eye.id });
  expect(mesh.all("flags", "resolved=true")).toMatchObject([
    { id: again.id, triage: { duplicateOf: eye.id } },
  ]);
  await expect(act("flags", [eye], "duplicate", { duplicateOf: again.id })).rejects.toThrow(
    "the original is marked as a duplicate too",
  );
  const { id } = await sendDirective(
    commands,
    "ana",
    DirectiveBody.parse({ to: ["heron"], subject: "Check", about: [one] }),
  );
  expect([texts("kind=flags"), texts("show=snoozed"), texts("show=handed")]).toEqual([
    ["By eye"],
    ["Old and idle"],
    ["One core only"],
  ]);
  agent.message(id, "reply.json", { subject: "Checked" });
  await expect.poll(() => texts("kind=flags", Date.now() + 8 * DAY)).toHaveLength(3);
  agent.exec("UPDATE epistemic_flags SET resolved = 1 WHERE flag_text = 'Old and idle'");
  await expect.poll(() => texts("show=snoozed")).toEqual([]);
});

test("a snoozed flag that is then handed over is listed as handed", async () => {
  const { mesh, commands, act, texts } = await setUp(survey);
  const about = mesh.all("flags").filter(({ text }) => text === "One core only");
  await act("flags", about, "snooze");
  const directive = DirectiveBody.parse({ to: ["heron"], subject: "Check", about });
  await sendDirective(commands, "ana", directive);
  expect([texts("show=snoozed"), texts("show=handed")]).toEqual([[], ["One core only"]]);
});

test("a refuted claim marks the decisions that rest on it, and counts in calibration", async () => {
  const { agent, mesh, commands, reader, act, texts } = await setUp(survey);
  const claims = mesh.all("claims");
  await act("claims", claims, "verify");
  const { entry } = await act("claims", claims, "refute", { note: "They melt" });
  expect(agent.query("SELECT verified, verification_note note FROM claims")).toEqual([
    { verified: 0, note: "Refuted: They melt" },
  ]);
  expect(underminedDecisions(reader, [])).toMatchObject([
    { decision: { key: "keep-cores" }, direct: true },
    { decision: { key: "cold-store" }, direct: false },
  ]);
  expect(calibrationByAgent(reader)).toMatchObject([{ refuted: 1, held: { hits: 0, cases: 1 } }]);
  expect([texts("kind=claims"), mesh.total("claims", "refuted=true")]).toEqual([[], 1]);
  await undoTriage(commands, "ana", entry);
  expect([underminedDecisions(reader, []), mesh.all("claims")]).toMatchObject([
    [],
    [{ verified: true, refuted: false }],
  ]);
});

test("one call takes ten thousand ids, as one entry", { timeout: 240_000 }, async () => {
  const { mesh, services, resolvedRows } = await setUp((agent) => {
    const numbers = [...Array(1000).keys()];
    agent.insert(
      "transport_messages",
      ...numbers.map((turn) => ({
        session_name: "s",
        filename: `${turn}.json`,
        turn,
        from_agent: "heron",
      })),
    );
    agent.insert(
      "epistemic_flags",
      ...[...Array(10_000).keys()].map((n) => ({
        source: `${n % 1000}.json`,
        flag_text: `Doubt ${n}`,
      })),
    );
  });
  const url = await serving(services);
  const post = (ids) =>
    fetch(`${url}/api/v1/triage`, {
      method: "POST",
      headers: {
        authorization: "Bearer a-token-for-this-test",
        "content-type": "application/json",
      },
      body: JSON.stringify({ kind: "flags", action: "resolve", ids }),
    });
  const { ids } = await (await fetch(`${url}/api/v1/triage`)).json();
  expect((await post([...ids, "more"])).status).toBe(400);
  expect(await (await post(ids)).json()).toMatchObject({ changed: 10_000, failure: null });
  expect([
    mesh.total("flags", "resolved=false"),
    resolvedRows(),
    mesh.total("audit", "action=debt.triaged"),
  ]).toEqual([0, 10_000, 1]);
});

test.each([
  ["flags", resolveFlag],
  ["claims", verifyClaim],
] as const)(
  "of two operators who close one of the %s at once, the second is refused",
  async (kind, close) => {
    const { commands, mesh } = await setUp(survey);
    const [{ id }] = mesh.all(kind);
    const results = await Promise.allSettled(
      ["ana", "bo"].map((actor) => close(commands, actor, id, { note: "Measured" })),
    );
    expect(results).toMatchObject([{ status: "fulfilled" }, { reason: { status: 409 } }]);
  },
);

test("a resolution whose write is retried does not overwrite a later reopening", async () => {
  let hasReopened = false;
  const { act, commands, mesh, resolvedRows } = await setUp(survey, (database, write) =>
    write.type === "flag" && !hasReopened
      ? Promise.reject(new Error("it is locked"))
      : directDatabaseWriter(database, write),
  );
  const [flag] = mesh.all("flags");
  await resolveFlag(commands, "ana", flag.id, { note: "Measured" });
  await act("flags", [flag], "reopen");
  hasReopened = true;
  await expect.poll(() => commands.deliveryQueue.open()).toEqual([]);
  expect(resolvedRows()).toBe(0);
});
