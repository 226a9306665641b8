import { fork } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface DemoPlaces {
  paths: string[];
  runDir: string;
  events: string[];
  transcripts: string[];
}

const MARKER = "this-is-the-demo";

export function demoFolderIn(dataDir: string): string {
  return join(dataDir, "demo");
}

export function isDemoFolder(folder: string): boolean {
  return existsSync(join(folder, MARKER));
}

/** Empties the demo's folder, but never one that the demo did not make. */
export function clearDemoFolder(folder: string): void {
  const contents = readdirSync(folder).filter(
    (name) => !["lock", "lock-journal", MARKER].includes(name),
  );
  if (contents.length > 0 && !isDemoFolder(folder)) {
    throw new Error(
      `The demo needs ${folder} to itself, and it holds other files. Choose another --data-dir.`,
    );
  }
  writeFileSync(join(folder, MARKER), "");
  for (const name of contents) rmSync(join(folder, name), { recursive: true, force: true });
}

/** Starts the fictional mesh in an emptied folder. Like real agents, it runs in another process. */
export async function startDemo(script: URL, folder: string): Promise<DemoPlaces> {
  clearDemoFolder(folder);
  const [meshDir, runDir] = [join(folder, "mesh"), join(folder, "run")];
  for (const each of [meshDir, runDir]) mkdirSync(each);

  const child = fork(script, [meshDir, runDir]);
  const files = await new Promise<Pick<DemoPlaces, "events" | "transcripts">>((resolve, reject) => {
    child.once("message", resolve).once("error", reject);
    child.once("exit", () => {
      reject(new Error("The demo's agents stopped before they were ready."));
    });
  });
  return { paths: [meshDir], runDir, ...files };
}
