import { describe, expect, test } from "vitest";
import { fileNameOf } from "@/lib/api/row-formats";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { encoderFor } from "./encoder";
import { exportList } from "./list";

const pagesOf = (view) => (query) => view.ask("list", query);

describe("exporting a list", () => {
  test("it has every page, in the list's order, and only what the audience may see", async () => {
    const scout = createAgent(scratchFolder(), "scout");
    const rows = Array.from({ length: 2100 }, (_, turn) => ({
      session_name: turn % 21 === 0 ? "repairs" : "survey",
      filename: `${turn}.json`,
      turn,
      subject: "Confidential",
    }));
    scout.insert("transport_messages", ...rows);
    scout.insert("lessons", { title: "Confidential" });
    const { engine, all } = await watching(scout.folder);
    const { full, open } = engine.views;
    const query = "session=survey&sort=-turn&limit=5";
    const as = (format: string) => new URLSearchParams(`${query}&format=${format}`);
    const expected = all("messages", "session=survey&sort=-turn");

    expect(expected).toHaveLength(2000);
    expect(await exportList(pagesOf(full), "messages", as("json")).json()).toEqual(expected);
    const lines = (await exportList(pagesOf(full), "messages", as("ndjson")).text())
      .trimEnd()
      .split("\n");
    expect(lines.map((line) => JSON.parse(line))).toEqual(expected);
    const csv = await exportList(pagesOf(open), "records", new URLSearchParams()).text();
    expect(csv).toContain("2099.json");
    expect(csv).not.toContain("Confidential");
    expect(
      await exportList(pagesOf(open), "lessons", new URLSearchParams("format=json")).json(),
    ).toEqual([]);
    expect(() => exportList(pagesOf(full), "lessons", as("csv"))).toThrow('no column "session"');
  });

  test("no cell of a CSV file is a formula, and numbers stay numbers", () => {
    const { opening, row } = encoderFor("csv", ["=name"]);
    expect(opening).toBe("\uFEFF'=name\r\n");
    expect(row(["=1+1", " @sum", "+x", "-2+3", "\t=1", "a;=1"])).toBe(
      `'=1+1,' @sum,'+x,'-2+3,"'\t=1","a;=1"\r\n`,
    );
    expect(row([-2.5, null, "", 'say "a",\nb', ["x"], false])).toBe(
      `-2.5,,"","say ""a"",\nb","[""x""]",false\r\n`,
    );
  });

  test("a repeated column takes a name that no other has", () => {
    expect(encoderFor("ndjson", ["a", "a", "a:1"]).row([1, 2, 3])).toBe(
      '{"a":1,"a:2":2,"a:1":3}\n',
    );
  });

  test("a file's name is safe whatever it is made of", () => {
    expect(fileNameOf(["lineage", '../é"\r\n深 x'], "md")).toBe("compositor-lineage-e-x.md");
  });
});
