import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { WorkContext } from "@/demo/context";
import type { Stage } from "@/lib/model/kinds/tasks";
import { DAY, MINUTE } from "@/lib/time/moment";

type Step = [stage: Stage, overview: string, johari: string[] | null, closing: string];

const PROCEED = "Outcome: PROCEED";

const TASKS: Record<string, Step[]> = {
  "task-name-the-pale-snail": [
    [
      "clarification",
      "The question is whether the pale snail at the east vent is a known species.",
      [
        "We have 212 frames of it.",
        "I assumed that all show one species.",
        "The taxonomist may know of a revision.",
        "Whether shell colour fades with age.",
      ],
      `Compare the shell's ribs first.\n\n${PROCEED}`,
    ],
    [
      "research",
      "Two described species match the ribs, and differ only in the radula.",
      [
        "Both live at this depth.",
        "One description rests on three shells.",
        "Nautilus may hold a sample.",
        "Whether they interbreed.",
      ],
      `Ask for a sample.\n\n${PROCEED}`,
    ],
    [
      "analysis",
      "Frames cannot show a radula, so they cannot tell the two apart.",
      [
        "No sample is in the freezer.",
        "I lean to the commoner species.",
        "The shore lab may have a sequence.",
        "When the next dive reaches the east vent.",
      ],
      "Impasse: MISSING-KNOWLEDGE\n\nOutcome: LOOP_BACK",
    ],
  ],
  "task-light-budget": [
    [
      "clarification",
      "The lamps may burn for 40 minutes a day in all.",
      [
        "Three cameras share the lamps.",
        "I left out the vehicle's lights.",
        "Ballast knows the lamps' true output.",
        "How shrimp respond to red light.",
      ],
      PROCEED,
    ],
    [
      "analysis",
      "Camera 2 uses half of the light, and gives a tenth of the sightings.",
      [
        "The counts cover 30 days.",
        "Two days of frames were fogged.",
        "Echo hears animals that the cameras miss.",
        "Whether the season matters.",
      ],
      PROCEED,
    ],
    ["generation", "The new schedule halves camera 2's frames.", null, PROCEED],
    [
      "validation",
      "A replay of last month loses 4% of sightings, and saves 11 minutes a day.",
      [
        "The schedule keeps to the budget.",
        "I replayed one month only.",
        "Lantern may need camera 2 for the release.",
        "The effect on rare visitors.",
      ],
      `Adopt it for two weeks.\n\n${PROCEED}`,
    ],
  ],
};

const LEARNINGS = {
  "analysis/heuristics.md":
    "## Count sightings per minute of light\nA camera that burns longer always sees more.\n\n## Drop fogged frames before counting\nThey read as empty, and pull every average down.",
  "research/anti-patterns.md":
    "## Naming a species from frames alone\nMany vent snails differ only inside. Say “like”, until there is a sample.",
  "validation/checklists.md":
    "- Replay a schedule on a month that did not shape it\n- Compare the totals with the hydrophones",
};

function memoryOf([, overview, johari, closing]: Step): string {
  const quadrants = ["Open", "Hidden", "Blind", "Unknown"].map(
    (name, place) => `### ${name}\n${johari?.[place] ?? ""}`,
  );
  return [
    "## Section 0: Context Loaded\nThe task, and the step before this one.",
    `## Section 1: Step Overview\n${overview}`,
    ...(johari ? ["## Section 2: Johari Summary", ...quadrants] : []),
    `## Section 3: Downstream Directives\n${closing}\n`,
  ].join("\n\n");
}

/** Writes CAII's memory and learnings files into Coral's folder. */
export function seedCaii({ now, folder }: WorkContext): void {
  function write(file: string, text: string, at: number): void {
    const target = path.join(folder("coral").dir, ".claude", file);
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, text);
    utimesSync(target, new Date(at), new Date(at));
  }
  Object.entries(TASKS).forEach(([task, steps], daysAgo) => {
    steps.forEach((step, place) => {
      write(
        `memory/${task}-${step[0]}-memory.md`,
        memoryOf(step),
        now - (daysAgo + 1) * DAY + place * 9 * MINUTE,
      );
    });
  });
  for (const [file, text] of Object.entries(LEARNINGS)) write(`learnings/${file}`, text, now - DAY);
}
