import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveFlag } from "@/server/commands/review";
import { discardIndex, indexFileIn } from "@/server/index/file";
import { idOf } from "@/server/index/id";
import { rollupsOf } from "@/server/index/rollups";
import { byId } from "@/server/index/select";
import { openSqlite } from "@/server/platform/sqlite";
import { FEWEST_IN_BULK } from "@/server/sources/database/bulk-read";
import { AGENT_SCHEMA, createAgent } from "@/testing/agent-folder";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

const SCHEMA = `${AGENT_SCHEMA} ALTER TABLE claims ADD confidence_basis TEXT;`;
const KINDS = ["messages", "claims", "flags", "transport-sessions"];
const SECRET = `glpat-${"a1B2".repeat(5)}`;
const MESSAGES = 2 * FEWEST_IN_BULK;

const mostly = (usual, ...odd) =>
  fc.oneof(
    { arbitrary: fc.constantFrom(...usual), weight: 24 },
    { arbitrary: fc.constantFrom(...odd), weight: 1 },
  );
const text = mostly(
  ["Low water", "By eye", "fetchTide failed: twice", "Ebb — 潮汐", "Slack tide", "Neap", "Spring"],
  ...[null, "", " padded ", 7, `Use ${SECRET}`, "x ".repeat(11_000), "two\nlines", "[a](b)"],
);
const time = mostly(
  ["2026-05-04T10:00:00Z", "2026-05-04T10:00:30", "2026-05-31 09:00:00", "2026-05-03"],
  ...["", "soon", 1777888800],
);
const doneAt = fc.option(time, { freq: 2 });
const done = mostly([0, 0, 1, null], "yes", 2, 0.5);
const message = fc.record({
  row: fc.record({
    session_name: mostly(["tides", "reeds"], "e\u0301bb", "a\nb"),
    filename: mostly([null], "from-heron-001.json", "to-ibis-001.json"),
    turn: fc.oneof(fc.nat(400), mostly([1], "3b")),
    from_agent: mostly(["heron", "ibis", "Wader (north)"], "human", "unknown"),
    to_agent: mostly(["ibis", "human", "heron, ibis", "all-agents"], "unknown"),
    message_type: mostly(["ack", "Request", null], "halt"),
    thread_id: fc.constantFrom(null, "tides", "tides/neap"),
    setl: mostly([null, 0.05], "5%", 9),
    ...{ timestamp: time, subject: text, processed: done, processed_at: doneAt },
  }),
  claims: fc.array(
    fc.record({
      claim_id: mostly([undefined], "c0", null, 3),
      confidence: mostly([0, 0.9, 1, null], "85%", 85),
      ...{ claim_text: text, confidence_basis: text, verified: done, verified_at: doneAt },
    }),
    { maxLength: 2 },
  ),
  flags: fc.array(
    fc.record({
      source: mostly([undefined], "notes.md", null, "from-heron-001.json"),
      ...{ flag_text: text, resolved: done, resolved_at: doneAt },
    }),
    { maxLength: 2 },
  ),
});
const messages = fc.array(message, { minLength: MESSAGES, maxLength: MESSAGES });

/** Writes each message's rows together, as agents do. A repeated filename takes the earlier row's place. */
function fill(agent, all) {
  const values = (row) =>
    Object.values(row).map((value) =>
      typeof value === "string" ? `'${value}'` : JSON.stringify(value ?? null),
    );
  const insert = (table, row) =>
    `REPLACE INTO ${table} (${Object.keys(row).join()}) VALUES (${values(row).join()});`;
  const statements = all.flatMap(({ row, claims, flags }, place) => {
    const [id, filename] = [place + 1, row.filename ?? `from-${agent.id}-${place}.json`];
    return [
      insert("transport_messages", { ...row, id, filename }),
      ...claims.map(({ claim_id = `c${place}`, ...claim }, n) =>
        insert("claims", {
          ...claim,
          transport_msg: id,
          claim_id: claim_id === `c${place}` ? `c${n}` : claim_id,
        }),
      ),
      ...flags.map(({ source = filename, ...flag }) =>
        insert("epistemic_flags", { ...flag, source }),
      ),
    ];
  });
  agent.exec(`BEGIN; ${statements.join("\n")} COMMIT`);
}

/** All that an index answers, as lines. */
function held({ all, engine }) {
  const { reader } = engine.views.full;
  const queries = ["agent=ibis", "session=reeds", "q=tide", "q=潮汐", 'q="low water"', "q=json"];
  return KINDS.flatMap((kind) => [
    ...[...all(kind), ...all(kind, "", "open")].map((record) => JSON.stringify(record)),
    ...queries
      .filter((query) => kind !== "transport-sessions" || !query.startsWith("session"))
      .map((query) => `${kind}?${query} ${all(kind, query).map(({ id }) => id)}`),
    ...rollupsOf(kind).flatMap(({ table }) =>
      reader.rows(`SELECT * FROM ${table}`).map((row) => `${table} ${row}`),
    ),
  ]).sort();
}

/** The first few lines that only one of two indexes has. */
function differences(index, expected) {
  const lines = held(index);
  const only = (some, others) => some.filter((line) => !others.has(line)).slice(0, 3);
  return [...only(lines, new Set(expected)), ...only(expected, new Set(lines))];
}

const compactIn = ({ engine }) =>
  engine.views.full.reader.value("SELECT count(_part) FROM messages");

function pair() {
  const mesh = scratchFolder();
  return { mesh, agents: ["heron", "ibis"].map((name) => createAgent(mesh, name, SCHEMA)) };
}

test.each(fc.sample(fc.tuple(messages, messages), { seed: 13, numRuns: 4 }))(
  "rows that are read in bulk give what they give one by one (%#)",
  async (...given) => {
    const { mesh, agents } = pair();
    const oneByOne = await watching(mesh);
    agents.forEach((agent, place) => fill(agent, given[place]));
    const inBulk = await watching(mesh);

    const expected = held(inBulk);
    await expect.poll(() => differences(oneByOne, expected), { interval: 300 }).toEqual([]);
    expect(compactIn(oneByOne)).toBe(0);
    expect(compactIn(inBulk)).toBeGreaterThan(MESSAGES / 2);
  },
);

const EDITS = {
  processed: (agent, id) =>
    agent.exec(`UPDATE transport_messages SET processed = 1 WHERE id = ${id}`),
  subject: (agent, id) =>
    agent.exec(`UPDATE transport_messages SET subject = 'Amended' WHERE id = ${id}`),
  time: (agent, id) =>
    agent.exec(`UPDATE transport_messages SET timestamp = '2026-06-01' WHERE id = ${id}`),
  deletion: (agent, id) => agent.exec(`DELETE FROM transport_messages WHERE id = ${id}`),
  "no claim": (agent, id) => agent.exec(`DELETE FROM claims WHERE id = ${id}`),
  "no flag": (agent, id) => agent.exec(`DELETE FROM epistemic_flags WHERE id = ${id}`),
  resolution: (agent, id) => agent.exec(`UPDATE epistemic_flags SET resolved = 1 WHERE id = ${id}`),
  claim: (agent, id) => agent.insert("claims", { transport_msg: id, claim_id: "c0" }),
  flag: (agent, id) =>
    agent.insert("epistemic_flags", { source: `from-${agent.id}-${id}.json`, flag_text: "By eye" }),
  namesake: (agent, id) =>
    agent.exec(`REPLACE INTO transport_messages (session_name, filename, timestamp)
      VALUES ('mud', 'from-${agent.id}-${id}.json', '2026-05-05')`),
  file: (agent, id) =>
    agent.message("tides", `from-${agent.id}-${id}.json`, { epistemic_flags: ["By eye"] }),
  copy(agent, id, other) {
    for (const row of other.query(`SELECT * FROM transport_messages WHERE id = ${id}`)) {
      const filename = `to-${agent.id}-${id}.json`;
      agent.exec(`DELETE FROM transport_messages WHERE filename = '${filename}'`);
      agent.insert("transport_messages", { ...row, id: null, filename });
    }
  },
  alias: (agent) =>
    agent.write("transport/agent-registry.json", {
      agents: { ibis: { legacy_prefixes: ["from-wader-"] } },
    }),
};
const edits = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(1), fc.nat(MESSAGES)),
  { minLength: 40, maxLength: 40 },
);

test.each(fc.sample(fc.tuple(messages, messages, edits), { seed: 14, numRuns: 4 }))(
  "after any edits, an index that was read in bulk equals a fresh read (%#)",
  async (first, second, changes) => {
    const { mesh, agents } = pair();
    agents.forEach((agent, place) => fill(agent, [first, second][place]));
    // Half of the edits come before the first reading is over.
    const starting = watching(mesh);
    for (const [place, [name, which, id]] of changes.entries()) {
      await (place === changes.length / 2 ? starting : new Promise(setImmediate));
      EDITS[name](agents[which], id, agents[1 - which]);
    }

    const [live, fresh] = [await starting, await watching(mesh)];
    const expected = held(fresh);
    await expect.poll(() => differences(live, expected), { interval: 300 }).toEqual([]);
    expect(compactIn(live)).toBeGreaterThan(0);
  },
);

function usual(length = MESSAGES) {
  const agent = createAgent(scratchFolder(), "heron", SCHEMA);
  const row = { session_name: "tides", from_agent: "heron", timestamp: "2026-05-04T10:00:00Z" };
  const all = Array.from({ length }, (_, turn) => ({
    row: { ...row, turn },
    claims: [{ claim_text: "It is out" }],
    flags: [{ flag_text: "By eye" }],
  }));
  fill(agent, all);
  return agent;
}

test("usual rows are stored once, and comparing them after a change leaves them so", async () => {
  const agent = usual();
  const live = await watching(agent.folder);
  const stored = `SELECT count(*) FROM facts WHERE fact ->> 'type' LIKE '%-row'`;
  expect([compactIn(live), live.engine.views.full.reader.value(stored)]).toEqual([MESSAGES, 0]);

  agent.exec("DELETE FROM epistemic_flags WHERE id = 1");
  await expect.poll(() => live.total("flags")).toBe(MESSAGES - 1);
  expect(compactIn(live)).toBe(MESSAGES - 1);
});

test("rows that have files are merged with them, and the other rows stay compact", async () => {
  const agent = usual();
  const withFiles = [3, 40, 99];
  for (const turn of withFiles) {
    const fields = { turn, timestamp: "2026-05-04T10:00:00Z", epistemic_flags: ["By eye"] };
    agent.message("tides", `from-heron-${turn}.json`, fields);
  }
  const live = await watching(agent.folder);

  const merged = live.all("messages").filter(({ origins }) => origins.length === 2);
  expect(merged.map(({ turn }) => turn).sort((a, b) => a - b)).toEqual(withFiles);
  expect([live.total("messages"), live.total("flags")]).toEqual([MESSAGES, MESSAGES]);
  expect(compactIn(live)).toBe(MESSAGES - withFiles.length);
});

/** Each is written once so many of 1,000 messages are in the index. */
const WRITES_DURING_THE_READ = {
  "a deletion among the newest": { 25: "DELETE FROM transport_messages WHERE id = 999" },
  "a new flag above an unusual one": {
    0: "INSERT INTO epistemic_flags (source, flag_text) VALUES ('notes.md', 'Odd'), ('from-heron-999.json', 'Neap')",
    25: "INSERT INTO epistemic_flags (source, flag_text) VALUES ('from-heron-999.json', 'Spring')",
  },
  "the closing and then the deletion of a row that is yet to be read": {
    25: "UPDATE transport_messages SET subject = 'Amended' WHERE id = 1000",
    300: "UPDATE transport_messages SET processed = 1 WHERE id = 10",
    600: "DELETE FROM transport_messages WHERE id = 10",
  },
  "the deletion of a row that has no filename": {
    0: "UPDATE transport_messages SET filename = '' WHERE id = 900",
    300: "DELETE FROM transport_messages WHERE id = 900",
  },
};

test.each(Object.entries(WRITES_DURING_THE_READ))(
  "a first reading ends with what the database holds, after %s",
  async (_, { 0: before = "", ...later }) => {
    const [agent, dataDir] = [usual(1000), scratchFolder()];
    agent.exec(before);
    const starting = watching(agent.folder, { dataDir });
    const index = openSqlite(indexFileIn(dataDir), { readonly: true });
    const loaded = index.prepare("SELECT count(*) FROM messages").pluck();
    for (const [count, statement] of Object.entries(later)) {
      while (loaded.get() < Number(count)) await new Promise(setImmediate);
      expect(loaded.get()).toBeLessThan(900);
      agent.exec(statement);
    }
    index.close();

    const [live, expected] = [await starting, held(await watching(agent.folder))];
    await expect.poll(() => differences(live, expected), { interval: 300 }).toEqual([]);
  },
);

test("a restart compares a changed database by its digests, and reads only what differs", async () => {
  const agent = usual();
  const first = await watching(agent.folder);
  const stamp = "SELECT stamp FROM parts WHERE path = 'state.db' AND tbl = ''";
  await expect.poll(() => first.engine.views.full.reader.value(stamp)).toBeTruthy();
  first.stop();

  // Only reading the flag's row again would put this right.
  const index = openSqlite(indexFileIn(first.settings.dataDir));
  index.exec(
    "UPDATE flags SET resolvedAt = '2020-01-01T00:00:00.000Z' WHERE source LIKE '%-3.json'",
  );
  index.close();
  agent.exec("UPDATE transport_messages SET subject = 'Amended' WHERE turn = 1");
  const { all } = await watching(agent.folder, first.settings);
  expect(all("messages", "q=amended")).toMatchObject([{ turn: 1 }]);
  expect(all("flags").filter(({ resolvedAt }) => resolvedAt)).toHaveLength(1);
});

test.each([
  ["stays if the others are still given", true],
  ["is built again if it had no others", false],
])(
  "an agent that is no longer given takes its compact messages with it, and the index %s",
  async (_, hadOther) => {
    const [agent, other] = [usual(), createAgent(scratchFolder(), "ibis")];
    const epochOf = ({ engine }) => engine.views.full.reader.value("SELECT epoch FROM meta");
    const first = await watching(hadOther ? [agent.folder, other.folder] : agent.folder);
    const epoch = epochOf(first);
    first.stop();
    const second = await watching(other.folder, { dataDir: first.settings.dataDir });
    expect(KINDS.map((kind) => second.total(kind))).toEqual([0, 0, 0, 0]);
    expect(epochOf(second) === epoch).toBe(hadOther);
  },
);

test("a compact record opens by the first release's id, and keeps what an operator recorded", async () => {
  const agent = usual();
  const first = await watching(agent.folder);
  const messageId = idOf("tides", "heron", 7, "2026-05-04T10:00:00.000Z", null);
  const [flagId, claimId] = [
    idOf("flags", messageId, "0 By eye"),
    idOf("claims", messageId, "0 c0"),
  ];
  const { reader } = first.engine.views.full;
  const { id } = byId(reader, "messages", messageId);
  expect(first.all("messages", "turn=7")).toMatchObject([{ id }]);
  expect(byId(reader, "claims", claimId)).toMatchObject({ messageId: id });

  const other = idOf("tides", "heron", 8, "2026-05-04T10:00:00.000Z", null);
  expect(
    first.total("claims", `messageId=${messageId}&messageId=${other}&messageId=${flagId}`),
  ).toBe(2);

  const { commands } = servicesOn(first.engine);
  await resolveFlag(commands, "ana", flagId, { note: "Measured" });
  await commands.finish();
  const resolved = [{ messageId: id, note: "Measured (ana)" }];
  expect(first.all("flags", "resolved=true")).toMatchObject(resolved);
  first.stop();

  agent.exec("UPDATE epistemic_flags SET resolved = 0, resolved_at = NULL");
  discardIndex(indexFileIn(first.settings.dataDir));
  const again = await watching(agent.folder, first.settings);
  expect(again.all("flags", "resolved=true")).toMatchObject(resolved);
  expect(compactIn(again)).toBe(MESSAGES - 1);
});
