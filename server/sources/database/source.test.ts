import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AGENT_SCHEMA, createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { FEWEST_IN_BULK } from "./bulk-read";
import { SLICE_ROWS } from "./follow-table";

const row = (n, fields = {}) => ({
  session_name: "tides",
  filename: `from-heron-${n}.json`,
  turn: n,
  from_agent: "heron",
  timestamp: "2026-05-04T10:00:00Z",
  subject: `Reading ${n}`,
  ...fields,
});

test("follows inserts, updates and deletions", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const { all } = await watching(agent.folder);
  const seen = () =>
    all("messages", "sort=turn").map(({ subject, processed }) => [subject, processed]);

  agent.insert("transport_messages", row(1), row(2));
  await expect.poll(seen).toEqual([
    ["Reading 1", false],
    ["Reading 2", false],
  ]);
  agent.exec("UPDATE transport_messages SET processed = 1 WHERE turn = 2");
  await expect.poll(seen).toEqual([
    ["Reading 1", false],
    ["Reading 2", true],
  ]);
  agent.exec("DELETE FROM transport_messages WHERE turn = 1");
  await expect.poll(seen).toEqual([["Reading 2", true]]);
});

test("follows a table of several slices, down to its oldest rows", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const size = 2 * SLICE_ROWS + 10;
  agent.insert(
    "transport_messages",
    ...Array.from({ length: size }, (_, n) => row(n, { processed: Number(n !== 5) })),
  );
  const { total } = await watching(agent.folder);
  expect([total("messages"), total("messages", "processed=false")]).toEqual([size, 1]);

  agent.exec(`
    UPDATE transport_messages SET processed = 1 WHERE turn = 5;
    UPDATE transport_messages SET subject = 'Amended' WHERE turn = 1;
    DELETE FROM transport_messages WHERE turn IN (0, 1500)`);
  await expect
    .poll(() => [
      total("messages"),
      total("messages", "processed=false"),
      total("messages", "q=amended"),
    ])
    .toEqual([size - 2, 0, 1]);
});

test("follows the oldest rows of a table although its agent never stops writing", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  let size = 3 * SLICE_ROWS;
  agent.insert("transport_messages", ...Array.from({ length: size }, (_, n) => row(n)));
  const { total } = await watching(agent.folder);
  const writer = setInterval(() => agent.insert("transport_messages", row(size++)), 10);
  onTestFinished(() => clearInterval(writer));

  agent.exec("DELETE FROM transport_messages WHERE turn = 0");
  await expect.poll(() => total("messages", "turn=0")).toBe(0);
});

test("keeps ids, and claims with their messages, when a rebuild renumbers every row", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", row(1), row(2));
  agent.insert("claims", { transport_msg: 1, claim_id: "c1", claim_text: "The tide is out" });
  const { all, total } = await watching(agent.folder);
  const before = [...all("claims"), ...all("messages", "turn=1")];

  rmSync(agent.database);
  agent.exec(AGENT_SCHEMA);
  agent.insert("transport_messages", row(3), row(2), row(1));
  agent.insert("claims", { transport_msg: 3, claim_id: "c1", claim_text: "The tide is out" });

  await expect.poll(() => total("messages")).toBe(3);
  expect([...all("claims"), ...all("messages", "turn=1")]).toEqual(before);
  expect(all("problems")).toEqual([]);
});

test.each([
  [
    "overwritten",
    (file) => {
      writeFileSync(file, "x".repeat(5000));
    },
    "Unreadable: it is not a SQLite database.",
  ],
  [
    "cut short",
    (file) => {
      writeFileSync(file, readFileSync(file).subarray(0, 5000));
    },
    "Unreadable: the database is damaged or cut short.",
  ],
  [
    "emptied",
    (file) => {
      writeFileSync(file, "");
    },
    "Unreadable: it has no tables.",
  ],
  [
    "deleted",
    (file) => {
      rmSync(file);
    },
    "The database is gone.",
  ],
])(
  "keeps the last good data of a database that is %s, and recovers",
  async (_, damage, message) => {
    const mesh = scratchFolder();
    const [heron, ibis] = [createAgent(mesh, "heron"), createAgent(mesh, "ibis")];
    heron.insert("transport_messages", row(1));
    heron.heartbeat();
    const good = readFileSync(heron.database);
    const { all, total } = await watching(mesh);

    damage(heron.database);
    await expect
      .poll(() => all("problems"))
      .toMatchObject([{ path: "heron/state.db", message, lastGoodAt: expect.any(String) }]);
    await expect
      .poll(() => all("agents", "id=heron"))
      .toMatchObject([{ status: "degraded", reason: "heron/state.db cannot be read." }]);
    ibis.insert("transport_messages", row(2, { from_agent: "ibis" }));
    await expect.poll(() => total("messages")).toBe(2);

    writeFileSync(heron.database, good);
    await expect.poll(() => all("problems")).toEqual([]);
    expect(all("sources", "type=database").map(({ state }) => state)).toEqual([
      "current",
      "current",
    ]);
  },
);

test("a database that is still gone at the next start is forgotten, until it returns", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", ...Array.from({ length: FEWEST_IN_BULK }, (_, n) => row(n)));
  const good = readFileSync(agent.database);
  const first = await watching(agent.folder);
  rmSync(agent.database);
  await expect.poll(() => first.total("problems")).toBe(1);
  first.stop();

  const { all, total } = await watching(agent.folder, first.settings);
  expect([total("messages"), all("problems"), all("sources", "type=database")]).toEqual([
    0,
    [],
    [],
  ]);
  writeFileSync(agent.database, good);
  await expect.poll(() => total("messages")).toBe(FEWEST_IN_BULK);
});

test("reads the older names and the older budget form", async () => {
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `CREATE TABLE trust_budget (agent_id, budget_max, budget_current, shadow_mode);
     INSERT INTO trust_budget VALUES ('heron', 20, 0, 1);
     CREATE TABLE active_gates (gate_id, sending_agent, receiving_agent, status, timeout_at);
     INSERT INTO active_gates VALUES ('g1', 'heron', 'Human', 'waiting', '2026-05-04T10:00:00');
     CREATE TABLE spawn_log (agent_id, exit_code, cost, started_at);
     INSERT INTO spawn_log VALUES ('heron', 1, 2.5, '2026-05-04 10:00:00'), ('heron', 1, 2.5, '2026-05-04 10:00:00');
     CREATE TABLE hobbies (name);
     CREATE TABLE fts_messages (text);`,
  );
  const { all } = await watching(agent.folder);

  expect(all("budgets")).toMatchObject([
    { spent: 20, cutoff: 20, exhausted: true, form: "remaining", sleepMode: true },
  ]);
  expect(all("gates")).toMatchObject([
    { awaiting: "human", timeoutAt: "2026-05-04T15:00:00.000Z" },
  ]);
  expect(all("runs")).toMatchObject(
    Array(2).fill({ failed: true, cost: 2.5, at: "2026-05-04T10:00:00.000Z" }),
  );
  expect(all("agents")).toMatchObject([{ status: "halted", backlog: null }]);
  expect(all("skipped")).toMatchObject([{ table: "hobbies" }]);
  expect(all("problems")).toEqual([]);
});

test("takes the budget from state.db if it has one, and gates from state.local.db", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec(
    `CREATE TABLE autonomy_budget (agent_id, budget_cutoff, budget_spent);
     INSERT INTO autonomy_budget VALUES ('heron', 0, 7);
     CREATE TABLE pending_handoffs (gate_id TEXT PRIMARY KEY, status) WITHOUT ROWID;
     INSERT INTO pending_handoffs VALUES ('g1', 'resolved');`,
    "state.local.db",
  );
  agent.insert("pending_handoffs", { gate_id: "g1", status: "waiting" });
  const { all } = await watching(agent.folder);
  expect(all("budgets")).toMatchObject([{ spent: 7, cutoff: null, exhausted: false }]);
  expect(all("gates")).toMatchObject([{ status: "resolved" }]);

  agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 10, budget_spent: 3 });
  await expect.poll(() => all("budgets")).toMatchObject([{ spent: 3, cutoff: 10 }]);
});

test("names a table that lacks what it needs, and follows tables as they change", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("lessons", { title: "Check the tide table" });
  agent.insert("decision_chain", { decision_key: "moor-north" });
  const { all, total } = await watching(agent.folder);

  agent.exec("ALTER TABLE lessons RENAME title TO heading; DROP TABLE decision_chain");
  await expect
    .poll(() => all("problems"))
    .toMatchObject([{ message: "Table lessons has no column title." }]);
  expect([total("lessons"), total("decisions")]).toEqual([1, 0]);
  agent.exec("ALTER TABLE lessons RENAME heading TO title");
  await expect.poll(() => all("problems")).toEqual([]);
});

test("says which value it could not understand, and keeps the record", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", row(1, { timestamp: "03/04/2026", setl: "low" }));
  const { all } = await watching(agent.folder);
  expect(all("messages", "caveated=true")).toMatchObject([
    {
      at: null,
      setl: null,
      caveats: [
        'timestamp is not a time that can be read: "03/04/2026"',
        'setl is not a number from 0 to 1: "low"',
      ],
    },
  ]);
});

test("reads a database of any name", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", row(1));
  const file = join(scratchFolder(), "night backup.sqlite");
  copyFileSync(agent.database, file);
  const { all } = await watching(file);
  expect(all("messages")).toMatchObject([{ unprocessedBy: ["night backup"] }]);
});

test("takes a parent by id or by key, and says when there is none such", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert(
    "decision_chain",
    ...[null, 1, "d0", 99].map((derives_from, n) => ({ decision_key: `d${n}`, derives_from })),
  );
  const { all } = await watching(agent.folder);
  expect(
    all("decisions", "sort=key").map(({ derivesFrom, caveats }) => derivesFrom ?? caveats),
  ).toEqual([[], "d0", "d0", ["derives_from names no decision: 99"]]);
});

test("a table that is given two tiers has the stricter", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec(
    "INSERT INTO table_visibility VALUES ('Lessons', 'public'); INSERT INTO lessons (title) VALUES ('Wade')",
  );
  expect((await watching(agent.folder)).all("lessons")).toMatchObject([{ tier: "private" }]);
});

test("follows a table whose ids are too large for a JavaScript number", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const lesson = (n) => ({ id: 1_777_888_800_000_000_000n + BigInt(n), title: `Lesson ${n}` });
  agent.insert("lessons", ...Array.from({ length: 300 }, (_, n) => lesson(n)));
  const { total } = await watching(agent.folder);
  expect(total("lessons")).toBe(300);

  agent.insert("lessons", lesson(300), lesson(301));
  agent.exec("DELETE FROM lessons WHERE title = 'Lesson 7'");
  await expect.poll(() => total("lessons")).toBe(301);
});

test("follows a table that gains its first very large id", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", ...Array.from({ length: 200 }, (_, n) => row(n)));
  const { total } = await watching(agent.folder);
  const late = (n) => row(200 + n, { id: 2n ** 62n + BigInt(n) });
  agent.insert("transport_messages", ...Array.from({ length: 1500 }, (_, n) => late(n)));
  await expect.poll(() => total("messages")).toBe(1700);
  agent.exec("DELETE FROM transport_messages WHERE turn > 9");
  await expect.poll(() => total("messages")).toBe(10);
});

test("keeps every digit of a key or a reference that is too large for a JavaScript number", async () => {
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `CREATE TABLE pending_handoffs (gate_id INTEGER PRIMARY KEY);
     INSERT INTO pending_handoffs VALUES (9007199254740992), (9007199254740993);
     CREATE TABLE transport_messages (id BIGINT PRIMARY KEY, ${Object.keys(row(1))});
     CREATE TABLE claims (transport_msg, claim_id, claim_text)`,
  );
  const ids = Array.from({ length: 2 * FEWEST_IN_BULK }, (_, n) => 2n ** 62n + BigInt(n));
  agent.insert("transport_messages", ...ids.map((id, n) => row(n, { id })));
  agent.insert(
    "claims",
    ...ids.map((id, n) => ({ transport_msg: id, claim_id: `c${n}`, claim_text: `Reading ${n}` })),
  );
  const { all } = await watching(agent.folder);
  const subjects = new Map(all("messages").map(({ id, subject }) => [id, subject]));
  expect(all("claims").map(({ text, messageId }) => text === subjects.get(messageId))).toEqual(
    ids.map(() => true),
  );
  expect(
    all("gates")
      .map(({ key }) => key)
      .sort(),
  ).toEqual(["9007199254740992", "9007199254740993"]);
});

test("names an infinite number in its caveat", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("decision_chain", { decision_key: "d0", confidence: -Infinity });
  expect((await watching(agent.folder)).all("decisions")).toMatchObject([
    { caveats: ['confidence is not a number from 0 to 1: "-Infinity"'] },
  ]);
});

test("skips an unknown table that is named like a member of every object", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec("CREATE TABLE constructor (name)");
  expect((await watching(agent.folder)).all("skipped")).toMatchObject([{ table: "constructor" }]);
});

test("says which value of a flag's row it could not understand", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", row(1));
  agent.insert(
    "epistemic_flags",
    { source: "from-heron-1.json", flag_text: "By eye", resolved: "partly" },
    { source: "notes.md", flag_text: "Guessed", resolved: 1, resolved_at: "soon" },
  );
  const flags = (await watching(agent.folder)).all("flags", "caveated=true");
  expect(Object.fromEntries(flags.map(({ text, caveats }) => [text, caveats]))).toEqual({
    "By eye": ['resolved is not true or false: "partly"'],
    Guessed: ['resolved_at is not a time that can be read: "soon"'],
  });
});

test("a schema version that is not a number is unknown, not 0", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec("CREATE TABLE schema_version (version); INSERT INTO schema_version VALUES ('beta')");
  const { all } = await watching(agent.folder);
  expect(all("sources", "type=database")).toMatchObject([{ schemaVersion: null }]);
  agent.exec("INSERT INTO schema_version VALUES (9), (' 30')");
  await expect.poll(() => all("sources", "type=database")).toMatchObject([{ schemaVersion: 30 }]);
});

test("takes a parent by its key in a table of decisions that has no id", async () => {
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `CREATE TABLE decision_chain (decision_key TEXT PRIMARY KEY, derives_from);
     INSERT INTO decision_chain VALUES ('d0', NULL), ('d1', 'd0')`,
  );
  expect((await watching(agent.folder)).all("decisions", "key=d1")).toMatchObject([
    { derivesFrom: "d0", caveats: [] },
  ]);
});

test.each([
  ["(title PRIMARY KEY) WITHOUT ROWID /* (since 12) */"],
  ["(title PRIMARY KEY) WITHOUT /* a */ ROWID"],
  ["(title, rowid TEXT)"],
])("follows a table declared as %s", async (declared) => {
  const schema = `CREATE TABLE lessons ${declared}; INSERT INTO lessons (title) VALUES ('Wade')`;
  const agent = createAgent(scratchFolder(), "heron", schema);
  const { total } = await watching(agent.folder);
  expect([total("lessons"), total("problems")]).toEqual([1, 0]);
  agent.insert("lessons", { title: "Wait" });
  await expect.poll(() => total("lessons")).toBe(2);
});

test.each(["", "WITHOUT ROWID"])("facets go by an id that is not the rowid %s", async (option) => {
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `CREATE TABLE memory_entries (id INT PRIMARY KEY, entry_key) ${option};
     INSERT INTO memory_entries VALUES (2, 'a'), (1, 'b');
     CREATE TABLE trigger_state (trigger_id);
     INSERT INTO trigger_state VALUES ('T1');
     CREATE TABLE entry_facets (entry_id, facet_type, facet_value);
     INSERT INTO entry_facets VALUES (1, 'of', 'b');
     CREATE TABLE universal_facets (entity_type, entity_id, facet_type, facet_value);
     INSERT INTO universal_facets VALUES ('memory_entries', 2, 'of', 'a'), ('trigger_state', 1, 'of', 'T1')`,
  );
  const { all } = await watching(agent.folder);
  expect(all("memories", "sort=key").map(({ facets }) => facets)).toEqual([["of:a"], ["of:b"]]);
  expect(all("triggers")).toMatchObject([{ facets: ["of:T1"] }]);
});

test("names a view as skipped, also one that takes the place of a table", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("pending_handoffs", { gate_id: "g1", status: "waiting" });
  const { all, total } = await watching(agent.folder);

  agent.exec(`ALTER TABLE pending_handoffs RENAME TO handoffs;
    CREATE VIEW pending_handoffs AS SELECT * FROM handoffs`);
  await expect
    .poll(() => all("skipped").map(({ table, reason }) => `${table}: ${reason}`))
    .toContain("pending_handoffs: A view, which is not read");
  expect([total("gates"), total("problems")]).toEqual([0, 0]);

  agent.exec("DROP VIEW pending_handoffs; ALTER TABLE handoffs RENAME TO pending_handoffs");
  await expect.poll(() => [total("gates"), total("skipped")]).toEqual([1, 0]);
});

test("names a table of facets or tiers that lacks a column as skipped", async () => {
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `CREATE TABLE universal_facets (entity_type, entity_id, facet_type, value);
     CREATE TABLE entry_facets (entry_id, facet_type, facet_value);
     CREATE TABLE table_visibility (name, tier)`,
  );
  const skipped = (await watching(agent.folder)).all("skipped");
  expect(Object.fromEntries(skipped.map(({ table, reason }) => [table, reason]))).toEqual({
    universal_facets: "It has no column facet_value",
    table_visibility: "It has no column table_name or default_visibility",
  });
});

test("says when different rows have one session and filename", async () => {
  const agent = createAgent(
    scratchFolder(),
    "heron",
    `CREATE TABLE transport_messages (${Object.keys(row(1))})`,
  );
  agent.insert("transport_messages", row(1), row(1), row(2), row(2, { subject: "Amended" }));
  agent.exec("ALTER TABLE transport_messages ADD processed");
  agent.insert("transport_messages", row(3, { processed: 0 }), row(3, { processed: 1 }));
  const { all } = await watching(agent.folder);
  expect(all("messages", "sort=turn")).toMatchObject([
    { caveats: [] },
    { subject: "Amended", caveats: ["2 rows have this session and filename, and they differ."] },
    { processed: false, caveats: ["2 rows have this session and filename, and they differ."] },
  ]);
});

test("says that a row's processed was not understood, although the message has a file", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.message("tides", "from-heron-1.json");
  agent.insert("transport_messages", row(1, { processed: "partly", setl: "low" }));
  expect((await watching(agent.folder)).all("messages")).toMatchObject([
    { processed: null, caveats: ['processed is not true or false: "partly"'] },
  ]);
});
