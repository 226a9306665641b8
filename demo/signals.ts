import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import type { AgentId } from "./story/agents";

export function isPaused(runDir: string, agent: AgentId): boolean {
  return ["mesh-pause", `sync-pause-${agent}`].some((name) => existsSync(path.join(runDir, name)));
}

/** Removes the agent's wake file, and says whether it did. A paused agent's file is left for later. */
export function consumeWakeFile(runDir: string, agent: AgentId): boolean {
  const file = path.join(runDir, `sync-wake-${agent}`);
  if (!existsSync(file) || isPaused(runDir, agent)) return false;
  rmSync(file, { force: true });
  return true;
}
