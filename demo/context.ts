import path from "node:path";
import { type Folder, openFolder } from "./folder/folder";
import type { Random } from "./random";
import { type AgentId, AGENTS } from "./story/agents";

/** What an agent's simulated work needs. While the history is seeded, `now` is in the past. */
export interface WorkContext {
  now: number;
  random: Random;
  folder: (agent: AgentId) => Folder;
}

/** Opens the folders that the work asks for, then commits and closes them all. */
export function withFolders<T>(meshDir: string, work: (folder: WorkContext["folder"]) => T): T {
  const opened = new Map<AgentId, Folder>();
  try {
    const result = work((agent) => {
      const folder =
        opened.get(agent) ?? openFolder(path.join(meshDir, agent), AGENTS[agent].generation);
      opened.set(agent, folder);
      return folder;
    });
    for (const folder of opened.values()) folder.commit();
    return result;
  } finally {
    for (const folder of opened.values()) folder.close();
  }
}
