import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { guideOf } from "@/components/records/format/guide";
import { KINDS } from "@/lib/model/record";
import { tabAndViewOf, TABS } from "./tabs";

const hrefs = TABS.flatMap(({ views }) => views.map(({ href }) => href));

test("every view has a page, and every kind has a view", () => {
  expect(hrefs.filter((href) => !existsSync(`app${href}/page.tsx`))).toEqual([]);
  expect(KINDS.filter((kind) => !hrefs.includes(guideOf(kind).home))).toEqual([]);
});

test("a path belongs to the nearest view above it", () => {
  const labels = ["/", "/agents/scout", "/meta/debt", "/metal"].map(
    (path) => tabAndViewOf(path).view.label,
  );
  expect(labels).toEqual(["Overview", "Agents", "Epistemic debt", "Overview"]);
});
