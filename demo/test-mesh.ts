import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { createDemo, type Demo } from "./demo";
import type { Row } from "./folder/database";
import { seededRandom } from "./random";
import { withFolders } from "./context";
import type { AgentId } from "./story/agents";

export interface TestMesh {
  demo: Demo;
  advance: (ms: number) => void;
  /** Queries `state.db`, or the database with the machine's own tables. */
  state: (agent: AgentId, sql: string) => Row[];
  local: (agent: AgentId, sql: string) => Row[];
  /** Each file under a path of the mesh, with its size and time. */
  files: (under?: string) => string[];
}

export function testFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), "compositor-demo-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A seeded demo whose clock moves only when told to. */
export function testMesh(start = "2031-05-14T15:20:00Z", seed = 1): TestMesh {
  const home = testFolder();
  const meshDir = path.join(home, "mesh");
  const runDir = path.join(home, "run");
  mkdirSync(runDir);
  let now = Date.parse(start);

  return {
    demo: createDemo({
      meshDir,
      runDir,
      clock: () => now,
      random: seededRandom(seed),
      liveRowsKept: 60,
    }),
    advance: (ms) => (now += ms),
    state: (agent, sql) => withFolders(meshDir, (folder) => folder(agent).state().all(sql)),
    local: (agent, sql) => withFolders(meshDir, (folder) => folder(agent).local().all(sql)),
    files: (under = "") =>
      readdirSync(path.join(meshDir, under), { recursive: true, encoding: "utf8" }).flatMap(
        (name) => {
          const stats = statSync(path.join(meshDir, under, name));
          return stats.isFile() ? `${name} ${stats.size} ${stats.mtimeMs}` : [];
        },
      ),
  };
}
