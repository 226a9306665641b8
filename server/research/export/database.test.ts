import { linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder } from "@/testing/watching";
import { exportDatabase } from "./database";
import { databaseAt, safeOutput } from "./places";
import type { ExportProfile } from "./plan";

/** Each word in capitals is named for the first profile that may hold it. */
function marked() {
  const scout = createAgent(scratchFolder(), "scout");
  scout.exec(`
    CREATE TABLE psq_status (entry_key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
    CREATE TABLE trigger_state (trigger_id TEXT PRIMARY KEY, loud AS (upper(trigger_id)));
    CREATE TABLE FULL_untiered (text DEFAULT 'FULL-default');
    CREATE TABLE entry_facets (entry_id, facet_type, facet_value);
    CREATE TABLE universal_facets (entity_type, entity_id, facet_value, keyword_hits);
    CREATE VIRTUAL TABLE fts_lessons USING fts5(text);
    CREATE INDEX by_subject ON transport_messages (subject);
    CREATE VIEW hints AS SELECT 'FULL-view';
    CREATE TRIGGER indexing AFTER INSERT ON lessons
      BEGIN INSERT INTO fts_lessons VALUES (new.lesson_text); END;
    INSERT INTO table_visibility VALUES ('psq_status', 'commercial'), ('trigger_state', ' Public'),
      ('universal_facets', 'shared'), ('entry_facets', 'shared'), ('fts_lessons', 'public'),
      ('fts_lessons_content', 'public');

    INSERT INTO trigger_state (rowid, trigger_id) VALUES (41, 'SEED-trigger');
    INSERT INTO decision_chain (decision_key) VALUES ('SEED-decision'), ('NEVER-deleted');
    DELETE FROM decision_chain WHERE id = 2;
    INSERT INTO transport_messages (session_name, filename, subject)
      VALUES ('RELEASE-session', 'a.json', 'FULL-subject');
    INSERT INTO psq_status VALUES ('model', 'LICENSED-value');
    INSERT INTO lessons (title, lesson_text) VALUES ('a', 'FULL-lesson');
    INSERT INTO fts_lessons VALUES ('NEVER-searched');
    INSERT INTO FULL_untiered VALUES ('FULL-untiered');
    INSERT INTO entry_facets VALUES (1, 'topic', 'FULL-memory');
    INSERT INTO universal_facets VALUES ('lessons', 1, 'FULL-facet', NULL),
      ('psq_status', 1, 'LICENSED-facet', NULL), ('trigger_state', 41, 'RELEASE-facet', NULL),
      ('transport_messages', 1, 'RELEASE-topic', '["FULL-keyword"]');
    ANALYZE;`);
  return scout;
}

const marksIn = (file: string): string[] =>
  [
    ...new Set(
      readFileSync(file, "latin1").match(/(SEED|RELEASE|LICENSED|FULL|NEVER)[-_][a-z]{4}/g),
    ),
  ].sort();

function query(file: string, sql: string): unknown[] {
  const db = openSqlite(file, { readonly: true });
  const rows = db.prepare(sql).raw().all();
  db.close();
  return rows;
}

describe("exporting a database", () => {
  test.each([
    ["raw, subject AS (raw ->> 0)", "is generated from"],
    ["raw, subject NOT NULL DEFAULT (random()) UNIQUE ON CONFLICT REPLACE", "UNIQUE"],
  ])("messages with (%s) are refused, sooner than leaked or lost", async (columns, reason) => {
    const scout = createAgent(scratchFolder(), "scout");
    scout.exec(`DROP TABLE transport_messages; CREATE TABLE transport_messages (${columns});
      INSERT INTO transport_messages (raw) VALUES ('["one"]'), ('["two"]')`);
    const folder = scratchFolder();
    const output = join(folder, "out.db");
    await expect(exportDatabase(scout.database, "release", output)).rejects.toThrow(reason);
    expect(readdirSync(folder)).toEqual([]);
    await exportDatabase(scout.database, "full", output);
    expect(query(output, "SELECT count(subject) FROM transport_messages")).toEqual([[2]]);
  });

  test.each<[ExportProfile, RegExp]>([
    ["seed", /^SEED/],
    ["release", /^(SEED|RELEASE)/],
    ["licensed", /^(SEED|RELEASE|LICENSED)/],
    ["full", /^(?!NEVER)/],
  ])("%s holds every byte that it should, and no other", async (profile, allowed) => {
    const { database, folder } = marked();
    const before = [readFileSync(database), readdirSync(folder)];
    const output = join(scratchFolder(), "out.db");
    writeFileSync(output, "NEVER-earlier ".repeat(100_000));

    await exportDatabase(database, profile, output);
    expect(marksIn(output)).toEqual(marksIn(database).filter((mark) => allowed.test(mark)));
    expect(readFileSync(output).includes("fts_lessons_data")).toBe(false);
    expect(query(output, "PRAGMA integrity_check")).toEqual([["ok"]]);
    expect(query(output, "SELECT rowid, loud FROM trigger_state")).toEqual([[41, "SEED-TRIGGER"]]);
    expect(readdirSync(dirname(output))).toEqual(["out.db"]);
    expect([readFileSync(database), readdirSync(folder)]).toEqual(before);
  });

  test("a schema with strings in double quotes, as the shell allows, is kept", async () => {
    const { database } = createAgent(
      scratchFolder(),
      "scout",
      "CREATE TABLE t (x CHECK (x IN ('a')))",
    );
    const db = openSqlite(database).unsafeMode();
    db.exec(`INSERT INTO t VALUES ('a'); PRAGMA writable_schema = ON;
      UPDATE sqlite_schema SET sql = replace(sql, '''', '"')`);
    db.close();
    const output = join(scratchFolder(), "out.db");
    await exportDatabase(database, "full", output);
    expect(query(output, "SELECT * FROM t")).toEqual([["a"]]);
  });

  test("a dry run counts what would go", async () => {
    const plan = await exportDatabase(marked().database, "release", null);
    expect(plan.find(({ name }) => name === "universal_facets")).toMatchObject({ rows: 2 });
    expect(plan.find(({ name }) => name === "lessons")?.omitted).toBe("above this profile");
  });

  test("a source that is no database leaves an earlier export alone", async () => {
    const [source, output] = [join(scratchFolder(), "a.db"), join(scratchFolder(), "out.db")];
    writeFileSync(source, "This is not a database, though it is long enough for a header.");
    writeFileSync(output, "earlier");
    await expect(exportDatabase(source, "seed", output)).rejects.toThrow("not a SQLite database");
    expect(readFileSync(output, "utf8")).toBe("earlier");
  });

  test("it will not write over its source or into the agent's folder, by any name", () => {
    const { database, folder } = marked();
    const outside = scratchFolder();
    symlinkSync(folder, join(outside, "folder"));
    symlinkSync(database, join(outside, "link.db"));
    linkSync(database, join(outside, "state.db"));
    linkSync(database, join(outside, "journal.db"));
    for (const path of [folder, database]) {
      const to = (output: string) => () => safeOutput(output, path, database);
      expect(to(database)).toThrow("it is the source");
      expect(to(`${database}-wal`)).toThrow("it is the source");
      expect(to(join(outside, "link.db"))).toThrow("it is the source");
      expect(to(join(outside, "folder", "out.db"))).toThrow("in the agent's folder");
      expect(to(join(outside, "state.db"))).toThrow("an agent's database");
      expect(to(join(outside, "journal.db"))).toThrow("Compositor's journal");
      expect(to(join(outside, "out.db"))()).toBe(join(outside, "out.db"));
    }
  });

  test("a folder of several agents is answered with the choices", () => {
    const mesh = scratchFolder();
    const scout = createAgent(mesh, "scout");
    createAgent(mesh, "fileless", null);
    expect(databaseAt(mesh)).toBe(scout.database);
    createAgent(mesh, "pilot");
    expect(() => databaseAt(mesh)).toThrow(/pilot, .*scout/);
  });
});
