import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { stepNamed } from "./file-name";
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
  expect(readStep(WHOLE.replaceAll("\n", "\r\n"), "analysis")).toMatchObject({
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
  const step = readStep(text, "analysis");
  expect(step).toMatchObject({ johari: { open: "a\n\nb" }, outcome: null, impasse: null });
  expect(step.missing).toHaveLength(3);
});

test("sections may be one level lower, but not inside a section", () => {
  expect(readStep(WHOLE.replaceAll("## ", "### "), "analysis")).toEqual(
    readStep(WHOLE, "analysis"),
  );
  const overview = "### Section 2: Gates\nAn outline";
  expect(readStep(`## Section 1: Step Overview\n${overview}`, "analysis").overview).toBe(overview);
});

test.each([
  "### Known Knowns\na\n### Known Unknowns\nb\n### Unknown Knowns\nc\n### Unknown Unknowns\nd",
  "**Known knowns:** a\n**Known unknowns:** b\n**Unknown knowns:** c\n**Unknown unknowns:** d",
  '{"known_knowns": "a", "known_unknowns": "b", "unknown_knowns": "c", "unknown_unknowns": "d"}',
  '```json\n{"open": "a", "hidden": "b", "blind": "c", "unknown": "d"}\n```\nIs it /gates/{id}?',
])("the window is read from %j", (section) => {
  const { johari } = readStep(`## Section 2: Johari Summary\n${section}`, "analysis");
  expect(johari).toEqual({ open: "a", hidden: "b", blind: "c", unknown: "d" });
});

test("learnings are cut at headings, else at items", () => {
  const titles = (text) => readLearnings(text, "file").map(({ title }) => title);
  expect(titles("# Heuristics\n## Group\n### One\n- a\n### Two\nb")).toEqual(["One", "Two"]);
  expect(titles("- [ ] One\n  - inner\n- Two")).toEqual(["One", "Two"]);
  expect([titles("Only prose."), titles("# Empty\n")]).toEqual([["file"], []]);
});

test("an index, a placeholder and a rule are no learnings, and code keeps its comments", () => {
  const file = (entries: string): string =>
    `# Analysis Heuristics\nRules of thumb.\n\n## INDEX (Always Loaded)\n### Tides\n- A-H-001 - Wait\n\n---\n\n## Full Entries Below\n${entries}`;
  expect(readLearnings(file("<!-- None\nyet -->\n"), "file")).toEqual([]);
  const code = "```\n<!-- kept -->\n---\n```";
  const entries = `### A-H-001: Wait\nEbb first.\n\n---\n### Index the chart\n${code}`;
  for (const end of ["\n", "\r\n"]) {
    expect(readLearnings(file(entries).replaceAll("\n", end), "file")).toEqual([
      { title: "A-H-001: Wait", text: "Ebb first." },
      { title: "Index the chart", text: code },
    ]);
  }
});

test.each([
  [
    "validation",
    "- **Gate Decision:** CONDITIONAL_PASS\nSpelling status: PASS",
    "CONDITIONAL_PASS",
  ],
  ["validation", "### Gate Decision\n\n**FAIL**", "FAIL"],
  ["validation", "**Gate Decision:** PASS|FAIL", null],
  ["validation", "Lint: PASS\n### Overall Verdict: NO-GO", "FAIL"],
  ["validation", "Verdict: GO", "PASS"],
  ["validation", "**Verdict:** CONDITIONAL", "CONDITIONAL_PASS"],
  ["validation", "Verdict: CONDITIONAL PASS", "CONDITIONAL_PASS"],
  ["validation", "Verdict: GO / NO-GO\nVerdict: good so far", null],
  ["research", "Verdict: FAIL\nAction: continue", null],
  ["memory", "**Action:** re-invoke", "RE_INVOKE"],
  ["memory", "**Action:** halt", "HALT"],
] as const)("a %s file that says %j has the outcome %s", (stage, text, outcome) => {
  expect(readStep(text, stage).outcome).toBe(outcome);
});

test.each([
  ["**Impasse Detected:** Yes\n**Type:** no-change", "NO-CHANGE"],
  ["**Impasse Detected:** Yes\n**Type:** KNOWLEDGE_GAP", "MISSING-KNOWLEDGE"],
  ["Impasse: TIE\nImpasse: KNOWLEDGE_GAP", "MISSING-KNOWLEDGE"],
  ["**Impasse Detected:** No\nRisk type: conflict", null],
])("a report that says %j has the impasse %s", (text, impasse) => {
  expect(readStep(text, "memory").impasse).toBe(impasse);
});

test.each([
  '```json\n{"blocking": true, "questions": [{"id": "Q1", "question": "Which bank?"}]}\n```',
  "1. Which bank?\n- None other",
])("questions for the user are read from %j", (section) => {
  const { questions } = readStep(`## Section 4: User Questions\n${section}`, "clarification");
  expect(questions).toEqual(["Which bank?"]);
});

test.each([
  ["weir-memory-phase-2-to-3-memory.md", "weir", "memory", "phase-2-to-3"],
  ["weir-memory-research-to-analysis-memory.md", "weir", "memory", "research-to-analysis"],
  ["fix-memory-leak-research-memory.md", "fix-memory-leak", "research", null],
  ["weir-memory-memory.md", "weir", "memory", null],
])("%s belongs to the task %s", (name, task, stage, transition) => {
  expect(stepNamed(name)).toEqual({ task, stage, transition });
});

test("a task holds its reports between phases, and names an impasse that is not understood", async () => {
  const home = createAgent(scratchFolder(), "study", null);
  home.write(".claude/memory/weir-validation-memory.md", "**Gate Decision:** FAIL");
  const report = (phases: string, type: string): string =>
    home.write(
      `.claude/memory/weir-memory-phase-${phases}-memory.md`,
      `**Impasse Detected:** Yes\n**Type:** ${type}\n**Action:** escalate`,
    );
  report("9-to-10", "fatigue");
  report("10-to-11", "conflict");
  const { all } = await watching(home.folder);
  expect(all("skipped")).toEqual([]);
  expect(all("tasks")).toMatchObject([
    {
      key: "weir",
      outcome: "ESCALATE",
      impasse: "CONFLICT",
      caveats: [expect.stringContaining("phase-9-to-10")],
      steps: [
        { outcome: "FAIL" },
        { transition: "phase-9-to-10" },
        { transition: "phase-10-to-11" },
      ],
    },
  ]);
});

test("a workflow's metadata is not a step, whatever its task is called", async () => {
  const home = createAgent(scratchFolder(), "study", null);
  for (const task of ["weir", "kelp-research"])
    home.write(`.claude/memory/${task}-memory.md`, `# WORKFLOW METADATA\n## Task ID: ${task}`);
  const { all } = await watching(home.folder);
  const skipped = { reason: "A workflow's metadata, which is not a step" };
  expect([all("tasks"), all("skipped")]).toMatchObject([[], [skipped, skipped]]);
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
