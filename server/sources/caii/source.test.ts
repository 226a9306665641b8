import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createAgent } from "@/server/testing/agent-folder";
import { scratchFolder, watching } from "@/server/testing/watching";
import { readLearnings, readStep } from "./markdown";

const WHOLE = `## Section 0: Context Loaded
## Section 1: Step Overview
We should halt the PROCEED talk.
## Section 2: Johari Summary
### Open (known)
Shared
- **Hidden:** Mine
Blind spots are hard.
**Blind**
Theirs
## Section 3: Downstream Directives
**Outcome:** LOOP-BACK
Impasse type: \`missing_knowledge\``;

test("reads a memory file's sections, window, outcome and impasse", () => {
  expect(readStep(WHOLE.replaceAll("\n", "\r\n"))).toMatchObject({
    missing: [],
    johari: {
      open: "Shared",
      hidden: "Mine\nBlind spots are hard.",
      blind: "Theirs",
      unknown: null,
    },
    outcome: "LOOP_BACK",
    impasse: "MISSING-KNOWLEDGE",
  });
});

test("takes no heading from code, and no outcome from a list of choices", () => {
  const text =
    '```\n## Section 0: x\n```\n## Section 2: Johari\n```json\n{"Open": ["a", "b"]}\n```\nOutcome: PROCEED | HALT\nImpasse: none, no CONFLICT';
  const step = readStep(text);
  expect(step).toMatchObject({ johari: { open: "a\n\nb" }, outcome: null, impasse: null });
  expect(step.missing).toHaveLength(3);
});

test("learnings are cut at headings, else at items", () => {
  const titles = (text) => readLearnings(text, "file").map(({ title }) => title);
  expect(titles("# Heuristics\n## Group\n### One\n- a\n### Two\nb")).toEqual(["One", "Two"]);
  expect(titles("- [ ] One\n  - inner\n- Two")).toEqual(["One", "Two"]);
  expect([titles("Only prose."), titles("# Empty\n")]).toEqual([["file"], []]);
});

test("a folder with only CAII's files is a private source, and hides no agent inside it", async () => {
  const home = createAgent(scratchFolder(), "study", null);
  rmSync(`${home.folder}/.agent-identity.json`);
  createAgent(home.folder, "heron");
  home.write(".claude/memory/task-a-b-research-memory.md", "## Section 1: Step Overview\nFirst");
  home.write(".claude/memory/notes.md", "");
  const snippet = home.write(
    ".claude/learnings/analysis/domain-snippets/tides.md",
    "Neap tides are weak.",
  );
  const { all } = await watching(home.folder);
  expect(all("agents").map(({ id }) => id)).toEqual(["heron", "study"]);
  expect(all("learnings", "q=neap")).toMatchObject([
    { stage: "analysis", type: "domain-snippets" },
  ]);
  expect([all("learnings", "", "open"), all("tasks", "", "open")]).toEqual([[], []]);
  expect(all("skipped")).toMatchObject([{ path: "study/.claude/memory/notes.md" }]);

  home.write(".claude/memory/task-a-b-analysis-memory.md", WHOLE);
  rmSync(snippet);
  await expect
    .poll(() => [all("tasks"), all("learnings")], { timeout: 5000 })
    .toMatchObject([
      [
        {
          key: "task-a-b",
          impasse: "MISSING-KNOWLEDGE",
          steps: [{ stage: "research" }, { stage: "analysis" }],
        },
      ],
      [],
    ]);
});
