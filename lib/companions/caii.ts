import type { Impasse, Step } from "@/lib/model/companions";

/** The headings that a memory file must have, by their numbers. */
export const SECTIONS = [
  "Context Loaded",
  "Step Overview",
  "Johari Summary",
  "Downstream Directives",
];

/** Whether a step's outcome lets the task go on as planned. */
export function goesOn(outcome: Step["outcome"]): boolean {
  return outcome === "PROCEED" || outcome === "PASS" || outcome === "CONTINUE";
}

export const IMPASSES: Record<Impasse, { means: string; remedy: string }> = {
  CONFLICT: {
    means: "Its requirements contradict each other.",
    remedy: "Go back to clarification.",
  },
  "MISSING-KNOWLEDGE": {
    means: "It lacks something that it needs to know.",
    remedy: "Go back to research.",
  },
  TIE: { means: "It cannot choose between options.", remedy: "Go back to analysis." },
  "NO-CHANGE": { means: "The step made no progress.", remedy: "Retry it with more context." },
};
