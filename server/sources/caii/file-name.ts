import { basename } from "node:path";
import { Stage, type Step } from "@/lib/model/kinds/tasks";

export interface StepName extends Pick<Step, "stage" | "transition"> {
  task: string;
}

const STAGE = Stage.options.join("|");
const STEP = new RegExp(`^(.+)-(${STAGE})(?:-agent)?-memory\\.md$`, "i");
const REPORT = /^(.+)-memory-(.+)-memory\.md$/i;
/**
 * Decides a file name that fits both patterns: it is a report only if its transition matches this.
 * A report's name can end like a step's, and a task's name can contain `-memory-`.
 */
const SURE_TRANSITION = new RegExp(`^(phase-.+|${STAGE})-to-`, "i");

/**
 * Reads `TASK-AGENT-memory.md`, and `TASK-memory-TRANSITION-memory.md` for a report between phases.
 */
export function stepNamed(path: string): StepName | null {
  const [, task, agent] = STEP.exec(basename(path)) ?? [];
  const [, reportTask, transition] = REPORT.exec(basename(path)) ?? [];
  if (reportTask && transition && (!task || SURE_TRANSITION.test(transition)))
    return { task: reportTask, stage: "memory", transition };
  const stage = Stage.options.find((each) => each === agent?.toLowerCase());
  return task && stage ? { task, stage, transition: null } : null;
}
