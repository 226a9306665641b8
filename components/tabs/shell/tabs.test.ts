import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { guideOf } from "@/components/records/format/guide";
import { KINDS } from "@/lib/model/record";
import { homeOf, listedParts, placeOf, PLACES, TABS } from "./tabs";

const hrefs = PLACES.map(({ part }) => part.href);

test("every view has a page, every kind has a view, and no tab has more than five", () => {
  expect(hrefs.filter((href) => !existsSync(`app${href}/page.tsx`))).toEqual([]);
  expect(KINDS.filter((kind) => !hrefs.includes(guideOf(kind).home))).toEqual([]);
  expect(TABS.filter(({ views }) => views.length > 5)).toEqual([]);
});

test("a path belongs to the nearest view above it", () => {
  const labels = ["/", "/agents/scout", "/meta/debt", "/metal", "/operations/incidents/1"].map(
    (path) => placeOf(path).view.label,
  );
  expect(labels).toEqual(["Now", "Agents", "Debt", "Now", "Incidents"]);
});

test("a part without records is listed only while it is open", () => {
  const { tab, part } = placeOf("/wisdom/tasks");
  const labels = listedParts(tab, { predictions: 2, lessons: 0 }, part).map(({ label }) => label);
  expect(labels).toEqual(["Predictions", "Tasks"]);
  expect([homeOf(tab, { predictions: 2 }), homeOf(tab, {})]).toEqual([
    "/wisdom/predictions",
    "/wisdom",
  ]);
});
