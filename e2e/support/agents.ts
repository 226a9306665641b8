import { createAgent } from "@/testing/agent-folder";
import { ask } from "@/testing/asking";

/** Makes an agent whose one request has the flag "Judged by eye", and returns its folder. */
export function folderWithFlag(scratch: string): string {
  const agent = createAgent(scratch, "heron");
  ask(agent, 1, { epistemic_flags: ["Judged by eye"] });
  return agent.folder;
}
