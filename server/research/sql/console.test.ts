import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { KINDS } from "@/lib/model/record";
import { READY_MADE } from "@/lib/sql/ready-made";
import { COPY_LIMIT_BYTES } from "@/server/sources/database/access";
import { AGENT_SCHEMA, createAgent } from "@/testing/agent-folder";
import { holdOpen, inShell, SQLITE_SHELL } from "@/testing/programs";
import { querying } from "@/testing/querying";
import { scratchFolder, watching } from "@/testing/watching";
import { exportSql, runSql, sqlSchemaOf } from "./console";
import { CONSOLE_LIMITS } from "./job";

const COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
const ENDLESS = `${COUNTING} SELECT count(*) FROM n, decision_chain`;

async function research() {
  const scout = createAgent(scratchFolder(), "scout");
  scout.insert(
    "decision_chain",
    { decision_key: "keep-cores", decision_text: "Keep them." },
    { decision_key: "cold-store", decision_text: "Derives from: Keep cores" },
  );
  scout.message("survey", "from-scout-001.json", { to: "pilot", payload: { depth: 40 } });
  scout.exec("CREATE TABLE notes (text); INSERT INTO notes VALUES ('local')", "state.local.db");
  const asker = querying(await watching(scout.folder));
  const ask = (sql: string, more = {}) => runSql(asker, { sql, agent: "scout", ...more });
  const limited = (sql: string, limits = {}, signal?: AbortSignal) => {
    const place = { database: scout.database };
    return asker.run(
      { sql, place, format: null, limits: { ...CONSOLE_LIMITS, ...limits } },
      signal,
    );
  };
  return { scout, asker, ask, limited };
}

describe("the SQL console", { timeout: 60_000 }, () => {
  test("blobs, big integers, infinities and repeated column names survive", async () => {
    const { ask } = await research();
    expect(
      await ask(
        "SELECT x'00ff' a, 9007199254740993 a, -7 b, 1.5 c, NULL d, -1e999 e, '深' f; -- end",
      ),
    ).toMatchObject({
      columns: ["a", "a", "b", "c", "d", "e", "f"],
      rows: [[{ base64: "AP8=" }, "9007199254740993", -7, 1.5, null, "-Inf", "深"]],
      truncated: false,
    });
  });

  test("parameters bind by name or in order, and a missing one is named", async () => {
    const { ask } = await research();
    const params = { n: 7, s: "'; --", b: true };
    expect((await ask("SELECT typeof(:n), @s, $b", { params })).rows).toEqual([
      ["integer", "'; --", 1],
    ]);
    expect((await ask("SELECT ? + ?", { params: [1, 0.5] })).rows).toEqual([[1.5]]);
    await expect(ask("SELECT :depth")).rejects.toThrow(/depth/);
    await expect(ask("SELECT * FROM nowhere")).rejects.toThrow("no such table: nowhere");
  });

  test.each(["scout", null])("nothing writes, with agent %s", async (agent) => {
    const { scout, ask } = await research();
    const before = readFileSync(scout.database);
    const outside = join(scratchFolder(), "out.db");
    const table = agent ? "claims" : "main.facts";
    for (const sql of [
      `DELETE FROM ${table}`,
      `WITH x AS (SELECT 1) DELETE FROM ${table} RETURNING *`,
      `SELECT 1; DROP TABLE ${table}`,
      `/* SELECT */ ATTACH '${outside}' AS other`,
      `-- \rSELECT\nVACUUM INTO '${outside}'`,
      "PRAGMA query_only = OFF",
      "EXPLAIN PRAGMA writable_schema = ON",
      "PRAGMA main.user_version(9)",
      "PRAGMA wal_checkpoint",
      "CREATE TEMP TABLE t (x)",
      "BEGIN EXCLUSIVE",
      "SELECT load_extension('nothing')",
      " ; ",
    ]) {
      await expect(ask(sql, { agent }), sql).rejects.toMatchObject({ status: 400 });
    }
    expect(existsSync(outside)).toBe(false);
    expect(readFileSync(scout.database).equals(before)).toBe(true);
  });

  test("what only looks like a write is run", async () => {
    const { ask } = await research();
    expect((await ask(`SELECT 'a; DROP' AS "ATTACH;"`)).rows).toEqual([["a; DROP"]]);
    expect((await ask("pragma table_info(lessons)")).rows).toHaveLength(5);
    expect((await ask("EXPLAIN QUERY PLAN SELECT * FROM lessons")).columns).toContain("detail");
  });

  test("what the shell runs is run", async () => {
    const { ask } = await research();
    expect((await ask("; SELECT ?2, ?1, ?1", { params: [1, "b"] })).rows).toEqual([["b", 1, 1]]);
    expect((await ask(`PRAGMA "table_info"(lessons)`)).rows).toHaveLength(5);
    await expect(ask(`; PRAGMA "user_version" = 9`)).rejects.toThrow("only reads");
    const matching = "SELECT 'core' REGEXP '^c.r', 12 REGEXP '3', NULL REGEXP 'a'";
    expect((await ask(matching)).rows).toEqual([[1, 0, null]]);
    await expect(ask("SELECT 'a' REGEXP '('")).rejects.toMatchObject({ status: 400 });
    const series =
      "SELECT a.value || b.value FROM generate_series(1, 2) a, generate_series(9, 5, -4) b ORDER BY 1";
    expect((await ask(series, { agent: null })).rows.flat()).toEqual(["15", "19", "25", "29"]);
  });

  test("each limit says that it was the one", async () => {
    const { ask, limited, asker } = await research();
    const many = await ask(`${COUNTING} SELECT i FROM n`);
    expect(many).toMatchObject({ truncated: true, notice: expect.stringContaining("5,000 rows") });
    expect(many.rows).toHaveLength(5000);
    expect((await ask(`${COUNTING} SELECT i FROM n LIMIT 5000`)).truncated).toBe(false);
    expect((await ask(`${COUNTING} SELECT zeroblob(1e6) FROM n`)).notice).toContain("8 MiB");
    await expect(limited(ENDLESS, { seconds: 0.5 })).rejects.toThrow("time limit");
    await expect(
      limited(`${COUNTING} SELECT zeroblob(1e6) || i FROM n ORDER BY 1`, { seconds: 40 }),
    ).rejects.toThrow("memory limit of 512 MiB");
    expect(readdirSync(asker.copies)).toEqual([]);
  });

  test.skipIf(!SQLITE_SHELL)("an agent writes and rebuilds during a runaway query", async () => {
    const { scout, asker, ask, limited } = await research();
    const life = new AbortController();
    const runaway = limited(ENDLESS, { seconds: 50 }, life.signal);
    await expect
      .poll(() => readdirSync(asker.copies, { recursive: true }).join(), { timeout: 20_000 })
      .toContain("copy.db");
    expect(await inShell(scout.database, "INSERT INTO lessons (title) VALUES ('a')")).toBe("");
    rmSync(scout.database);
    expect(await inShell(scout.database, AGENT_SCHEMA)).toBe("");
    expect((await ask("SELECT count(*) FROM decision_chain")).rows).toEqual([[0]]);
    life.abort();
    await expect(runaway).rejects.toThrow("cancelled");
    expect(readdirSync(scout.folder).filter((name) => /-(wal|shm)$/.test(name))).toEqual([]);
  });

  test.skipIf(!SQLITE_SHELL)("it sees what is still in a daemon's log", async () => {
    const { scout, ask } = await research();
    await holdOpen(scout.database).run("INSERT INTO lessons (title) VALUES ('fresh')");
    expect((await ask("SELECT title FROM lessons")).rows).toEqual([["fresh"]]);
  });

  test("a database too large to copy is read in place, and nothing is left beside it", async () => {
    const { scout, ask } = await research();
    scout.exec(`CREATE TABLE scans AS SELECT zeroblob(${COPY_LIMIT_BYTES}) image`);
    const before = readdirSync(scout.folder);
    const { rows } = await ask(
      "SELECT length(image), file FROM scans, pragma_database_list LIMIT 1",
    );
    expect(rows).toEqual([[COPY_LIMIT_BYTES, scout.database]]);
    await expect(ask("WITH x AS (SELECT 1) DELETE FROM scans")).rejects.toThrow("only reads");
    expect(readdirSync(scout.folder)).toEqual(before);
  });

  test("a crowd of queries is turned away once the queue is full", async () => {
    const { limited } = await research();
    const life = new AbortController();
    const crowd = Array.from({ length: 19 }, () => limited(ENDLESS, {}, life.signal));
    const settled = Promise.allSettled(crowd);
    await expect(crowd.at(-1)).rejects.toMatchObject({ status: 429 });
    life.abort();
    await settled;
    expect((await limited("SELECT 1")).result.rows).toEqual([[1]]);
  });

  test("one user's queries neither delay nor crowd out another's", async () => {
    const { asker } = await research();
    const life = new AbortController();
    const greedy = { ...asker, user: "ada", signal: life.signal };
    const crowd = Array.from({ length: 18 }, () =>
      exportSql(greedy, { sql: ENDLESS, agent: "scout", format: "csv" }).catch(String),
    );
    expect((await runSql({ ...asker, user: "bo" }, { sql: "SELECT 1" })).rows).toEqual([[1]]);
    life.abort();
    // None of them had reached its time limit.
    for (const end of await Promise.all(crowd)) expect(end).toContain("cancelled");
  });

  test("an unknown or ambiguous agent is answered with the choices", async () => {
    const { ask } = await research();
    await expect(ask("SELECT 1", { agent: "pilot" })).rejects.toThrow("those of: scout.");
    expect((await ask("SELECT 1", { agent: "Scout" })).rows).toEqual([[1]]);
    expect((await ask("SELECT * FROM notes", { database: "state.local.db" })).rows).toEqual([
      ["local"],
    ]);
    await expect(ask("SELECT 1", { database: "/etc/hostname" })).rejects.toMatchObject({
      status: 404,
    });

    const twins = [createAgent(scratchFolder(), "twin"), createAgent(scratchFolder(), "twin")];
    const asker = querying(await watching(twins.map(({ folder }) => folder)));
    const request = { sql: "SELECT 1", agent: "twin" };
    await expect(runSql(asker, request)).rejects.toThrow(twins[1]!.database);
    expect((await runSql(asker, { ...request, database: twins[1]!.database })).rows).toEqual([[1]]);
  });

  test("the mesh's views are as its schema describes them", async () => {
    const { asker, ask } = await research();
    const mesh = (sql: string) => ask(sql, { agent: null });
    const schema = await sqlSchemaOf(asker, {});
    expect(schema).toHaveLength(KINDS.length + 1);
    const { rows } = await mesh(
      `SELECT t.name || '.' || c.name FROM sqlite_temp_schema t, pragma_table_info(t.name) c`,
    );
    expect(rows.flat()).toEqual(
      schema.flatMap(({ name, columns }) => columns.map((column) => `${name}.${column.name}`)),
    );
    expect(
      (await mesh("SELECT from_agent, to_agents, body ->> 'depth' FROM messages")).rows,
    ).toEqual([["scout", '["pilot"]', 40]]);
    expect((await mesh("SELECT consensus, action_gate FROM messages")).rows).toEqual([
      [null, null],
    ]);
    expect((await mesh("SELECT child, parent FROM lineage")).rows).toEqual([
      ["cold-store", "keep-cores"],
    ]);
    expect((await mesh("SELECT typeof(messages) FROM transport_sessions")).rows).toEqual([
      ["integer"],
    ]);
    for (const { sql } of READY_MADE.filter(({ over }) => over === "mesh")) {
      expect((await mesh(sql)).columns.length).toBeGreaterThan(1);
    }
  });

  test("an agent's schema is listed even when one of its views is broken", async () => {
    const { scout, asker } = await research();
    scout.exec("CREATE VIEW broken AS SELECT * FROM gone");
    expect(await sqlSchemaOf(asker, { agent: "scout" })).toContainEqual({
      name: "table_visibility",
      columns: [
        { name: "table_name", type: "text" },
        { name: "default_visibility", type: "text" },
      ],
    });
  });

  test("an export is not held to the console's limit on rows, and leaves nothing behind", async () => {
    const { asker } = await research();
    const sql = `${COUNTING} SELECT i, -i AS i FROM n LIMIT 20000`;
    const response = await exportSql(asker, { sql, format: "json" });
    const rows = await response.json();
    expect(rows).toHaveLength(20_000);
    expect(rows[1]).toEqual({ i: 2, "i:1": -2 });
    expect(readdirSync(asker.copies)).toEqual([]);
    await expect(exportSql(asker, { sql, format: "xls" })).rejects.toThrow("csv, json, ndjson");
  });
});
