import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import type { AgentId } from "./story/agents";

export function isPaused(runDir: string, agent: AgentId): boolean {
  return ["mesh-pause", `sync-pause-${agent}`].some((name) => existsSync(path.join(runDir, name)));
}

/** Whether the agent was asked to wake. A paused agent leaves the file for when it resumes. */
export function takeWake(runDir: string, agent: AgentId): boolean {
  const file = path.join(runDir, `sync-wake-${agent}`);
  if (!existsSync(file) || isPaused(runDir, agent)) return false;
  rmSync(file, { force: true });
  return true;
}
