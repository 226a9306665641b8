import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { factStoreOn, storeBatch } from "@/server/index/facts";
import { SCHEMA } from "@/server/index/schema";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { BLOCK_ROWS, blocksIn } from "./blocks";
import { followTable, SLICE_ROWS } from "./follow-table";
import { readLayout } from "./layout";

const ROWS = 6 * BLOCK_ROWS;
const index = sqlOn(openSqlite(":memory:").exec(SCHEMA));
let followers = 0;

/** A table of messages in which two rows can have the same key. One row in eight is open. */
function messages() {
  return openSqlite(":memory:").exec(`
    CREATE TABLE transport_messages (session_name, filename, subject, processed);
    WITH RECURSIVE each (n) AS (SELECT 1 UNION SELECT n + 1 FROM each WHERE n < ${ROWS})
    INSERT INTO transport_messages SELECT 'tides', n || '.json', 'As first read', n % 8 > 0 FROM each`);
}

function burst(session, rows, processed = "1") {
  return `WITH RECURSIVE each (n) AS (SELECT 1 UNION SELECT n + 1 FROM each WHERE n < ${rows})
    INSERT INTO transport_messages SELECT '${session}', n || '.json', 'Added', ${processed} FROM each`;
}

/** Counts the rows that are hashed, in `rows`. */
function countHashing(db) {
  const hashed = { rows: 0 };
  db.aggregate("group_concat", {
    start: "",
    step(text, row, separator) {
      hashed.rows++;
      return text + separator + row;
    },
  });
  return hashed;
}

/**
 * Follows the table one step at a time, so that a test decides what happens between steps. After
 * failed `tries`, as with a busy agent, each step reads fewer rows.
 */
async function follow(db, tries = 0) {
  const root = `/heron-${++followers}`;
  const part = {
    root,
    folder: root,
    owner: "heron",
    path: "state.db",
    table: "transport_messages",
  };
  const factStore = factStoreOn(index);
  const access = { read: (query) => Promise.resolve(query(db, tries)) };
  const emit = (batches) => batches.forEach((batch) => storeBatch(index, batch, new Map()));
  const start = (held) => followTable(part, access, { factStore, timezone: "UTC", emit }, held);
  let follower = start(null);
  const refresh = () =>
    follower.refresh(readLayout(db).tables[0], false).then(follower.refreshOpenRows);
  async function catchUp() {
    await refresh();
    while (follower.needsSweep()) await follower.sweep();
  }
  await catchUp();
  return {
    factStore,
    refresh,
    catchUp,
    isBehind: () => follower.isBehind(),
    readOnce: () => follower.readOnce(),
    restart: () => (follower = start(blocksIn(follower.saved().stamp, readLayout(db).tables[0]))),
    step: () => follower.needsSweep() && follower.sweep(),
    facts: () =>
      Object.fromEntries(
        [...factStore.eachKey(part)].map((key) => [
          key,
          JSON.stringify(factStore.factOf(part, key)),
        ]),
      ),
  };
}

test("after a deletion, only the rows of its block are checked against the index", async () => {
  const db = messages();
  const live = await follow(db);
  const checked = vi.spyOn(live.factStore, "factOf");
  db.exec("DELETE FROM transport_messages WHERE rowid = 3");
  await live.catchUp();
  expect(new Set(checked.mock.calls.map(([, key]) => key)).size).toBe(BLOCK_ROWS - 1);
  expect(Object.keys(live.facts())).toHaveLength(ROWS - 1);
});

test("a scan hashes each row only a few times, however many rows were added before it", async () => {
  const db = messages();
  const hashed = countHashing(db);
  const live = await follow(db);
  db.exec("DELETE FROM transport_messages WHERE rowid = 383");
  await live.refresh();
  db.exec(burst("reefs", 3000));
  hashed.rows = 0;
  await live.catchUp();
  const rows = ROWS - 1 + 3000;
  expect(Object.keys(live.facts())).toHaveLength(rows);
  expect(hashed.rows).toBeGreaterThan(rows);
  expect(hashed.rows).toBeLessThan(3 * rows);
});

test("of a burst of rows, the newest show at once, and each is hashed only a few times", async () => {
  const db = messages();
  const hashed = countHashing(db);
  const live = await follow(db);
  db.exec(burst("reefs", 6000));
  await live.refresh();
  expect(live.facts()).toHaveProperty(["reefs\n6000.json"]);
  expect(live.isBehind()).toBe(true);

  await live.catchUp();
  expect(live.isBehind()).toBe(false);
  expect(Object.keys(live.facts())).toHaveLength(ROWS + 6000);
  expect(hashed.rows).toBeLessThan(3 * (ROWS + 6000));
});

test("after a restart, a table counts as read although its agent writes before every step", async () => {
  const db = messages();
  const live = await follow(db);
  live.restart();
  db.exec(burst("reefs", 3 * SLICE_ROWS));
  db.exec("UPDATE transport_messages SET subject = 'Amended' WHERE rowid = 1");
  let steps = 0;
  do {
    db.exec(burst(`weirs-${steps}`, 1));
    await live.refresh();
    await live.step();
  } while (!live.readOnce() && ++steps < 50);
  expect(live.readOnce()).toBe(true);
  expect(live.facts()).toEqual((await follow(db)).facts());
});

test("many deleted rows leave a slice at a time, and one that returns meanwhile stays", async () => {
  const db = messages();
  db.exec(burst("reefs", 3 * SLICE_ROWS));
  const live = await follow(db);
  const count = () => Object.keys(live.facts()).length;
  db.exec("DELETE FROM transport_messages WHERE session_name = 'reefs'");
  await live.refresh();
  while (count() === ROWS + 3 * SLICE_ROWS) await live.step();
  expect(count()).toBe(ROWS + 2 * SLICE_ROWS);

  db.exec(burst("reefs", 9));
  await live.catchUp();
  expect(live.facts()).toEqual((await follow(db)).facts());
  expect(count()).toBe(ROWS + 9);
});

test("an old row that was open shows as closed before any sweep", async () => {
  const db = messages();
  const live = await follow(db);
  db.exec("UPDATE transport_messages SET processed = 1 WHERE rowid = 8");
  await live.refresh();
  expect(JSON.parse(live.facts()["tides\n8.json"]).processed).toBe(true);
});

test("a row shows again when a newer one with its key came and went before the scan", async () => {
  const db = messages();
  const live = await follow(db);
  const before = live.facts();
  db.exec("INSERT INTO transport_messages VALUES ('tides', '3.json', 'A namesake', 1)");
  await live.refresh();
  expect(live.facts()).not.toEqual(before);
  db.exec("DELETE FROM transport_messages WHERE subject = 'A namesake'");
  await live.catchUp();
  expect(live.facts()).toEqual(before);
});

const EDITS = {
  remove: (n) => `DELETE FROM transport_messages WHERE rowid = ${n}`,
  removeNewest: () =>
    "DELETE FROM transport_messages WHERE rowid = (SELECT max(rowid) FROM transport_messages)",
  addNamesake: (n) => `INSERT INTO transport_messages VALUES ('tides', '${n}.json', 'Again', 1)`,
  burst: (n, m) => burst(`reefs-${n}-${m}`, 3 * BLOCK_ROWS, "n % 8 > 0"),
  removeFromBurst: (n) => EDITS.remove(ROWS + n / 2),
  rename: (n, m) => `UPDATE transport_messages SET filename = '${m}.json' WHERE rowid = ${n}`,
  renameBack: (n) => `UPDATE transport_messages SET filename = '${n}.json' WHERE rowid = ${n}`,
  amend: (n) => `UPDATE transport_messages
    SET subject = iif(subject = 'Amended', 'As first read', 'Amended') WHERE rowid = ${n}`,
  toggle: (n) => `UPDATE transport_messages SET processed = NOT processed WHERE rowid = ${n}`,
  replace: (
    n,
  ) => `INSERT INTO transport_messages SELECT * FROM transport_messages WHERE rowid = ${n};
    ${EDITS.remove(n)}`,
};
// A few rows take all the edits, so that edits often meet and undo each other.
const rowid = fc.constantFrom(8, 100, 200, ROWS);
const moves = fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS)), rowid, rowid, fc.nat(4)), {
  minLength: 1,
  maxLength: 14,
  size: "max",
});

/** Each edit is followed by its two rowids, and by the number of steps that come after it. */
const RARE = [
  // A key comes back in a block that the scan has passed, and so is removed when that scan ends.
  [
    ["rename", 200, 384, 1],
    ["replace", 200, 8, 1],
    ["addNamesake", 100, 8, 1],
    ["rename", 8, 200, 3],
    ["renameBack", 8, 8, 0],
    ["remove", 384, 8, 0],
  ],
  // An open row that the scan has not reached takes the key of a row that it has.
  [
    ["rename", 8, 100, 0],
    ["addNamesake", 8, 8, 1],
    ["renameBack", 8, 8, 0],
  ],
];

test("whatever changes between the steps of a sweep, the facts end as a fresh read's", async () => {
  await fc.assert(
    fc.asyncProperty(moves, fc.constantFrom(0, 4), async (changes, tries) => {
      const db = messages();
      const live = await follow(db, tries);
      for (const [edit, n, m, steps] of changes) {
        db.exec(EDITS[edit](n, m));
        await live.refresh();
        for (let step = 0; step < steps; step++) await live.step();
      }
      await live.catchUp();
      expect(live.facts()).toEqual((await follow(db)).facts());
    }),
    { seed: 13, numRuns: 30, examples: RARE.map((changes) => [changes, 0]) },
  );
});
