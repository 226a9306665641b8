import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyChain } from "@/server/journal/chain";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { scratchFolder, watching } from "@/testing/watching";

function setUp() {
  const [dataDir, runDir] = [scratchFolder(), scratchFolder()];
  const file = journalFileIn(dataDir);
  async function inJournal(work) {
    const journal = openJournal(file);
    return Promise.resolve(work(journal)).finally(journal.close);
  }
  return {
    file,
    inJournal,
    append: (...names) =>
      inJournal(async (journal) => {
        for (const name of names) await journal.append("ana", { action: "key.revoked", name });
      }),
    /** Starts and stops a server on the same index each time, and returns what it showed. */
    shown: async () => {
      const { all, stop } = await watching([], { dataDir, runDir });
      const names = all("audit", "sort=seq").map(({ event }) => JSON.parse(event).name);
      const problems = all("problems").map(({ message }) => message);
      stop();
      return { names, problems };
    },
  };
}

test("entries that were added while the server was stopped show after its start", async () => {
  const { append, shown } = setUp();
  await append("one");
  await shown();
  await append("two", "three");
  expect(await shown()).toEqual({ names: ["one", "two", "three"], problems: [] });
});

test.each([[[]], [["other"]], [["other", "more", "most"]]])(
  "a restored journal that went on with %j replaces what the index had",
  async (later) => {
    const { file, inJournal, append, shown } = setUp();
    const backup = join(scratchFolder(), "backup.db");
    await append("one");
    await shown();
    await inJournal((journal) => journal.backup(backup));
    await append("two", "three");
    await shown();

    copyFileSync(backup, file);
    await append(...later);
    expect(await shown()).toEqual({ names: ["one", ...later], problems: [] });
  },
);

test.each([
  ["UPDATE entries SET actor = 'bo' WHERE seq = 2", "Entry 2 was changed after it was written."],
  ["DELETE FROM entries WHERE seq = 2", "Entry 2 is missing."],
])("%s shows as a problem, until the journal is restored", async (change, fault) => {
  const { file, inJournal, append, shown } = setUp();
  const backup = join(scratchFolder(), "backup.db");
  await append("one", "two", "three");
  await shown();
  await inJournal(async (journal) => {
    await journal.backup(backup);
    for (const step of ["DROP TRIGGER entries_stay", "DROP TRIGGER entries_remain", change])
      journal.sql.run(step);
    expect(verifyChain(journal.links())).toMatchObject({ intact: false, entries: 1, fault });
  });
  for (const start of ["first", "second"])
    expect((await shown()).problems, start).toEqual([`The audit chain is broken. ${fault}`]);

  copyFileSync(backup, file);
  expect(await shown()).toEqual({ names: ["one", "two", "three"], problems: [] });
});
