import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "@/scripts/root.js";
import { createAgent } from "@/testing/agent-folder";
import { test } from "./support/fixtures";
import { panel, rowsOf, visit } from "./support/operator";

const line = (proposal_id, type, second) =>
  `${JSON.stringify({ proposal_id, type, actor: "hub", ts: `2026-05-04T10:00:0${second}Z`, risk_tier: 2 })}\n`;

test("a failure arrives from a growing trace, and opens its timeline at the offending event", async ({
  page,
  serve,
  scratch,
}) => {
  const trace = join(scratch, "fleet.jsonl");
  writeFileSync(trace, line("deploy", "PROPOSE", 1));
  const { url } = await serve({
    paths: [createAgent(scratch, "heron").folder],
    args: ["--trace", trace],
  });
  await visit(page, `${url}/operations/invariants`);
  const gate = page.getByRole("group", { name: "INV-1" });
  await expect(gate).toContainText("0 fail");

  appendFileSync(trace, `${line("deploy", "COMMIT", 2)}{"half`);
  await gate.getByRole("link", { name: "1 fail" }).click();
  await expect(panel(page, "Skipped lines")).toContainText("line 3");
  await rowsOf(panel(page, "Proposals")).click();
  await expect(panel(page, "Timeline").locator("[aria-current]")).toContainText(
    /COMMIT.*Breaks INV-1/,
  );
});

test("eval exits with its failures, capped so that 256 of them are no success", ({ scratch }) => {
  const trace = join(scratch, "fleet.jsonl");
  function evaluate(text, flag = "--json") {
    writeFileSync(trace, text);
    return spawnSync(process.execPath, [join(root, "dist/cli.js"), "eval", trace, flag], {
      encoding: "utf8",
    });
  }
  const commits = (count) =>
    Array.from({ length: count }, (_, n) => line(`p${n}`, "COMMIT", 1)).join("");
  const texts = [line("p", "PROPOSE", 1), commits(3), commits(128), "not a trace"];
  expect(texts.map((text) => evaluate(text).status)).toEqual([0, 6, 125, 126]);
  const flags = ["--jsno", `--settings=${join(scratch, "absent.json")}`, "--help"];
  expect(flags.map((flag) => evaluate(commits(3), flag).status)).toEqual([126, 126, 0]);
  expect(JSON.parse(evaluate(`${commits(1)}{`).stdout)).toMatchObject({
    proposals: 1,
    events: 1,
    skipped_lines: 1,
  });
});

test("the scorecard covers several sources when the list does", async ({
  page,
  serve,
  scratch,
}) => {
  const args = ["ebb", "flood"].flatMap((name) => {
    const trace = join(scratch, `${name}.jsonl`);
    writeFileSync(trace, line(name, "COMMIT", 1));
    return ["--trace", trace];
  });
  const { url } = await serve({ paths: [createAgent(scratch, "heron").folder], args });
  const { items } = await (await fetch(`${url}/api/v1/proposals`)).json();
  const filters = new URLSearchParams(items.map(({ source }) => ["proposals.source", source]));
  await visit(page, `${url}/operations/invariants?${filters.toString()}`);
  await page.getByRole("group", { name: "INV-1" }).getByRole("link", { name: "2 fail" }).click();
  await expect(rowsOf(panel(page, "Proposals"))).toHaveCount(2);
});
