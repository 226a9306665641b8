import type { Impasse } from "@/lib/model/kinds/tasks";

/** The headings that a memory file must have, by their numbers. */
export const SECTIONS = [
  "Context Loaded",
  "Step Overview",
  "Johari Summary",
  "Downstream Directives",
];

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
