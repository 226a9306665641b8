import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { filenamesIn, logEntriesIn, sessionsIn } from "./citations";
import type { Review } from "./model";
import { recoverGraph } from "./recover";
import { decision } from "@/testing/decisions";

const KNOWN = [
  "night-dives-night-dives",
  "cold-storage-of-sediment-cores",
  "remotely-operated-vehicle-policy",
  "hydrophone-calibr",
  "phase-1-winch-rollout",
  "winch-plan-a",
  "sonar-range-limit",
  "sonar-range-alarm",
  "search-and-rescue",
  "lighting",
  "cache-réseau",
].map((key) => decision(key));

const parentsOf = (text: string) =>
  recoverGraph([...KNOWN, decision("child-of-all", text)]).edges.map(({ parent }) => parent);

describe("recovering parents from prose", () => {
  test.each([
    ["Derives from: Night dives", ["night-dives-night-dives"]],
    ["derived from: the `lighting` decision.", ["lighting"]],
    ["So it is. Derives from sediment core storage", ["cold-storage-of-sediment-cores"]],
    ["Derives from: ROV (no divers, ever; see v1.2. Really)", ["remotely-operated-vehicle-policy"]],
    ["Derives from: Hydrophone calibration", ["hydrophone-calibr"]],
    ["Derives from: Cache reseau", ["cache-réseau"]],
    ["Derives from: sonar range (the alarm)", ["sonar-range-alarm"]],
    ["Derives from: Search and rescue", ["search-and-rescue"]],
    ["Derives from: lighting and night dives", ["lighting", "night-dives-night-dives"]],
    [
      "Derives from:\n- lighting\n- night\n  dives\n\nWinch plan A",
      ["lighting", "night-dives-night-dives"],
    ],
    ["Derives from: lighting. More. Derives from: Lighting", ["lighting"]],
    ["Derives from: cold storage practice (cores)", ["cold-storage-of-sediment-cores"]],
  ])("%j", (text, parents) => {
    expect(parentsOf(text)).toEqual(parents);
  });

  test.each([
    "Derives from:\n1. lighting\n2. winch plan A",
    "Derives from:\n\n1) Lighting.\n\n2) Winch plan A.\n\nNext:\n- night dives",
    "Derives from:\n- lighting: it is dim\n- winch plan A: it is slow\nOwners:\n- night dives",
    "Derives from:\n\nlighting, winch plan A",
    "Derives from: lighting, winch plan A\nEvidence: night dives",
    "- Derives from: lighting, winch plan A\n- Night dives: none",
    "Derives from: [lighting](docs/a.md), [[winch-plan-a]]",
    'derives_from: ["lighting", "winch-plan-a"]',
    "**Derives From** — lighting, winch plan A",
    "_Derives from_ (Session 4): lighting, winch plan A",
    "This decision derives directly from lighting and winch plan A.",
    "Go slow (derives from lighting, winch plan A) on night dives, ROV",
    "Derives from: speed vs. depth, lighting, winch plan A",
    "Derives from: `lighting` as it stood then, winch-plan-a as the whole crew amended it",
    "Derives from：lighting（暗），winch plan A。night dives",
  ])("%j names two parents and no more", (text) => {
    expect(parentsOf(text)).toEqual(["lighting", "winch-plan-a"]);
  });

  test.each([" | ", " / ", " <- ", " ⇒ ", "、", ", ", "; ", " → ", " -> ", " + ", ", and "])(
    "%j separates names",
    (mark) => {
      expect(parentsOf(`Derives from: lighting${mark}winch plan A`)).toEqual([
        "lighting",
        "winch-plan-a",
      ]);
    },
  );

  test.each([
    "Unlike night dives, this is safe.",
    "A figure derived from night dives is wrong.",
    "Derives from: tides. Night dives are another matter",
    "Derives from: tides (night dives)",
    "Derives from: phase 2 winch rollout",
    "Derives from: winch plan B",
    "Derives from: lighting survey",
    "Derives from: policy",
    "Derives from: sonar range",
  ])("%j links nothing", (text) => {
    expect(parentsOf(text)).toEqual([]);
  });

  test("a loose fit is not taken for a decision that came later", () => {
    const child = decision("x", "Derives from: sonar range policy");
    const parent = (at: string) => decision("sonar-range-limit", "", { at });
    expect(recoverGraph([child, parent("2026-05-01T00:00:00.000Z")]).edges).toHaveLength(1);
    expect(recoverGraph([child, parent("2026-05-09T00:00:00.000Z")]).edges).toEqual([]);
  });

  test("what is not linked stays visible, with the reason", () => {
    const text = "Derives from: tide tables (Session 4), sonar range, dive log, none";
    expect(recoverGraph([...KNOWN, decision("dive-log", text)]).unresolved).toMatchObject([
      { words: "tide tables (Session 4)", why: "unknown" },
      { why: "ambiguous", candidates: ["sonar-range-limit", "sonar-range-alarm"] },
      { why: "itself" },
    ]);
  });

  test("the column makes a link stated, and the prose still gives its words", () => {
    const child = decision("x", "Derives from: Lighting (dim), ROV", { derivesFrom: "lighting" });
    expect(recoverGraph([...KNOWN, child]).edges).toMatchObject([
      { basis: "stated", words: "Lighting (dim)" },
      { basis: "inferred", words: "ROV", rule: "initials" },
    ]);
  });

  test("an agent's own decision comes before another's of the same key", () => {
    const theirs = decision("lighting", "", { id: "theirs", agent: "pilot" });
    const child = decision("x", "Derives from: lighting");
    expect(recoverGraph([theirs, child, ...KNOWN]).edges).toMatchObject([{ parentId: "lighting" }]);
    expect(recoverGraph([theirs, child]).edges).toMatchObject([{ parentId: "theirs" }]);
  });

  test("no text makes it fail, or link to what is not there", () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("(", ")", ", ", " and ", "night dives"),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const parents = parentsOf(`Derives from: ${pieces.join("")}`);
        expect(KNOWN.map(({ key }) => key)).toEqual(expect.arrayContaining(parents));
      }),
    );
  });
});

describe("reviews", () => {
  const nodes = [decision("aft"), decision("bow"), decision("x", "Derives from: aft")];
  const after = (...said: [Review["action"], string][]) =>
    recoverGraph(
      nodes,
      said.map(([action, parentId]) => ({
        action,
        parentId,
        childId: "x",
        note: "",
        by: "ada",
        at: "",
      })),
    );

  test("the last word on a link counts", () => {
    expect(after(["reject", "aft"])).toMatchObject({ edges: [], rejected: [{ parent: "aft" }] });
    expect(after(["reject", "aft"], ["confirm", "aft"]).edges).toMatchObject([
      { basis: "inferred", review: { action: "confirm" } },
    ]);
    expect(after(["add", "bow"]).edges[1]).toMatchObject({ parent: "bow", basis: "added" });
    expect(after(["add", "bow"], ["withdraw", "bow"], ["add", "gone"])).toEqual(after());
  });
});

test.each([
  ["A gateway for core survey work.", false],
  ["The core-survey robot is separate.", false],
  ["Agreed in the core survey session.", true],
  ["As in session `core-survey`.", true],
  ["Derives from: core survey (three parties)", true],
  ["Evidence: the second core survey. More.", true],
  ["Evidence: none. The core survey is late.", false],
  ["transport/sessions/core-survey/", true],
])("%j cites a session as such: %s", (text, cites) => {
  expect(sessionsIn(text, ["core-survey"])).toHaveLength(Number(cites));
});

test("a text cites log entries, files, sessions and turns", () => {
  const text =
    "Sessions 4-6 and session 9; Core Survey turns 2–3; see a/from-scout-001.json. Repairs.";
  expect(logEntriesIn(text)).toEqual([4, 5, 6, 9]);
  expect(filenamesIn(text)).toEqual(["from-scout-001.json"]);
  expect(sessionsIn(text, ["core-survey", "repairs", "survey-core"])).toEqual([
    { name: "core-survey", turns: [2, 3] },
  ]);
});
