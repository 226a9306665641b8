import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openKeyring } from "@/server/api/auth/keyring";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { auditLines, verifyAuditFile } from "./audit-file";
import { verifyChain } from "./chain";
import { FORMAT_VERSION, journalFileIn } from "./file";
import { openJournal } from "./journal";
import { keptRows } from "./peer-rows";
import { reportsAfter } from "./reports";
import { signerOf } from "./signature";
import { keptTrails } from "./trails";

function opened(file = journalFileIn(scratchFolder())) {
  const journal = openJournal(file);
  onTestFinished(journal.close);
  return { journal, file };
}

async function withThreeEntries(file?: string) {
  const made = opened(file);
  for (const name of ["one", "two", "three"])
    await made.journal.append("ana", { action: "key.revoked", name });
  return made;
}

test("a format 1 journal opens whole: its entries, its keys and its signing key", async () => {
  const dataDir = scratchFolder();
  openSqlite(journalFileIn(dataDir))
    .exec(readFileSync(join(import.meta.dirname, "fixtures/format-1.sql"), "utf8"))
    .close();
  const { engine, all } = await watching(createAgent(scratchFolder(), "heron").folder, { dataDir });

  expect(engine.journal.sql.get("PRAGMA user_version")).toEqual({ user_version: FORMAT_VERSION });
  expect(verifyChain(engine.journal.links())).toMatchObject({ intact: true, entries: 23 });
  expect(all("audit", "action.missing=true")).toEqual([]);
  expect(new Set(all("audit").map(({ action }) => action)).size).toBe(14);
  expect(
    openKeyring(engine.journal).byKey("cmp_DsrvC3ZsTWE9KMGYC7K2mA0G5S-v1gvtdrQ-lAnU_nA"),
  ).toMatchObject({ name: "night shift", role: "operator" });
  expect(engine.signer.keyId).toBe("59c6b20914528b4d");
});

test.each([
  [2, []],
  [3, ["message", "heartbeat"]],
  [4, ["message", "heartbeat"]],
  [5, ["message", "heartbeat"]],
])("a format %i journal opens, and takes reports beside those that it has", async (format, had) => {
  const file = journalFileIn(scratchFolder());
  openSqlite(file)
    .exec(readFileSync(join(import.meta.dirname, `fixtures/format-${format}.sql`), "utf8"))
    .close();
  const { journal } = opened(file);
  const report = { agent: "wren", sort: "receipt", id: "1", session: "s", filename: "f" } as const;
  await journal.keep({ ...report, text: "1" });
  expect(await journal.keep({ ...report, text: "2" })).toMatchObject({ text: "1" });
  expect(reportsAfter(journal.sql, 0).map(({ sort }) => sort)).toEqual([...had, "receipt"]);
  expect([...keptTrails(journal.sql).values()]).toEqual(
    format < 4
      ? []
      : [[{ at: 1779271500000, valence: 0.25, activation: null, load: 40, reserve: 0.5 }]],
  );
  expect(keptRows(journal.sql, "http://coral.example").rows).toMatchObject(
    format < 4 ? [] : [{ list: "recent_messages", row: { filename: "from-coral-1.json" } }],
  );
});

test("a format 5 journal gives the cost of a run whose transcript is gone", async () => {
  const dataDir = scratchFolder();
  openSqlite(journalFileIn(dataDir))
    .exec(readFileSync(join(import.meta.dirname, "fixtures/format-5.sql"), "utf8"))
    .close();
  const { all } = await watching([], { dataDir });
  expect(all("runs")).toMatchObject([{ agent: "wren", calls: 1, costUsd: 0.01 }]);
});

test("a journal of a later format is refused, and left as it is", async () => {
  const { journal, file } = await withThreeEntries();
  journal.sql.run(`PRAGMA user_version = ${FORMAT_VERSION + 1}`);
  expect(() => openJournal(file)).toThrow(`it has format ${FORMAT_VERSION + 1}`);
  expect([...journal.links()]).toHaveLength(3);
});

test("only its owner can read it, and nothing can change an entry", async () => {
  const { journal, file } = await withThreeEntries();
  expect(statSync(file).mode & 0o077).toBe(0);
  for (const sql of ["UPDATE entries SET actor = 'bo'", "DELETE FROM entries"]) {
    expect(() => journal.sql.run(sql)).toThrow("append-only");
  }
});

test("two processes extend one chain, and each checks against the other's entries", async () => {
  const { journal, file } = opened();
  const [here, there] = [openKeyring(journal), openKeyring(opened(file).journal)];
  const key = await there.create("ana", "wall", "viewer");
  await expect(here.create("bo", "wall", "operator")).rejects.toThrow("already a key");
  expect(here.byKey(key)).toMatchObject({ role: "viewer" });
  await there.revoke("ana", "wall");
  expect(here.byKey(key)).toBeNull();
  expect(verifyChain(journal.links())).toMatchObject({ intact: true, entries: 2 });
  expect(JSON.stringify([...journal.links()])).not.toContain(key);
});

test("an export verifies, unless a line is changed or its end is cut off", async () => {
  const { journal } = await withThreeEntries();
  const signer = signerOf(journal);
  const lines = [...auditLines(journal.links(), signer)];
  const fault = (some, key = signer.publicKey) => verifyAuditFile(some.join(""), key).fault;

  expect(fault(lines)).toBeNull();
  expect(fault(lines.map((line) => line.replace("\n", "\r\n")))).toBeNull();
  expect(fault(lines.map((line) => line.replace("\n", "\r")))).toBeNull();
  expect(() => fault(["\n", "```json\n", ...lines])).toThrow(
    "line 2 is not an audit entry, since it is not valid JSON: it has a Markdown fence at column 1",
  );
  expect(fault(lines.map((line) => line.replace("two", "ten")))).toContain("Entry 2 was changed");
  expect(fault(lines.slice(0, 2))).toContain("seal, is missing");
  expect(fault(lines.toSpliced(2, 1))).toContain("sealed with 3 entries");
  expect(fault(lines, signerOf(opened().journal).publicKey)).toContain("not signed with this key");
});

test("a backup made while it is written to is a whole journal", async () => {
  const { journal, file } = await withThreeEntries();
  const { keyId } = signerOf(journal);
  const copy = join(scratchFolder(), "copy.db");
  const copying = opened(file).journal.backup(copy);
  await journal.append("ana", { action: "key.revoked", name: "four" });
  await copying;
  const restored = opened(copy).journal;
  expect(verifyChain(restored.links())).toMatchObject({ intact: true, entries: 4 });
  expect(signerOf(restored).keyId).toBe(keyId);
});
