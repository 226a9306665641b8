import { expect, onTestFinished, test } from "vitest";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { scratchFolder } from "@/testing/watching";
import { openSavedQueries, type SavedQueries } from "./saved";

const tides = (number: number) => ({ name: "Tides", sql: `SELECT ${number}` });

async function withAnasQuery(): Promise<SavedQueries> {
  const journal = openJournal(journalFileIn(scratchFolder()));
  onTestFinished(() => journal.close());
  const saved = openSavedQueries(journal);
  await saved.save("ana", tides(1));
  return saved;
}

test("a colleague's query is replaced only on request, and one's own unless that is forbidden", async () => {
  const saved = await withAnasQuery();
  await expect(saved.save("bo", tides(2))).rejects.toMatchObject({
    status: 409,
    extensions: { savedBy: "ana" },
  });
  await expect(saved.save("ana", tides(2), false)).rejects.toMatchObject({ status: 409 });
  await saved.save("ana", tides(3));
  expect(saved.list()).toEqual([{ ...tides(3), by: "ana" }]);
  await saved.save("bo", tides(4), true);
  expect(saved.list()).toEqual([{ ...tides(4), by: "bo" }]);
});

test("a query that is removed and put back keeps its author", async () => {
  const saved = await withAnasQuery();
  await saved.remove("bo", "Tides");
  await expect(saved.remove("bo", "Tides")).rejects.toMatchObject({ status: 404 });
  await saved.save("bo", tides(1), false);
  expect(saved.list()).toEqual([{ ...tides(1), by: "ana" }]);
});
