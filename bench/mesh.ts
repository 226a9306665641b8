import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Piscina } from "piscina";
import { deleteSent } from "./agent";
import type { AgentTask } from "./agent-files";
import { AGENTS, type MeshShape } from "./traffic";

/** This file marks a complete mesh. It is written last, and holds the newest message's time. */
const DONE = ".newest";

/** Makes a mesh in a folder of its own, unless it is there already, and returns the folder. */
export async function generateMesh(parent: string, shape: MeshShape): Promise<string> {
  const folder = join(parent, `${shape.messages}-${shape.kept}`);
  if (existsSync(join(folder, DONE))) {
    // Remove the messages that an interrupted run may have left.
    for (let place = 0; place < AGENTS; place++) deleteSent(folder, place);
    return folder;
  }

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const threads = new Piscina<AgentTask, string>({
    filename: new URL("agent-files.js", import.meta.url).href,
    maxThreads: availableParallelism(),
  });
  const end = Date.now();
  const newest = await Promise.all(
    Array.from({ length: AGENTS }, (_, place) => threads.run({ ...shape, folder, place, end })),
  );
  await threads.destroy();
  // Otherwise the disk would still be writing the mesh during the first measurement.
  execFileSync("sync", ["--file-system", folder]);
  writeFileSync(join(folder, DONE), newest.sort().at(-1) ?? "");
  return folder;
}

/** The time of the newest message of a generated mesh, and "" for any other folder. */
export function newestIn(mesh: string): string {
  return existsSync(join(mesh, DONE)) ? readFileSync(join(mesh, DONE), "utf8") : "";
}
