import { fork } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

export interface DemoPlaces {
  paths: string[];
  runDir: string;
}

/** Starts the fictional mesh afresh in its folder. Like real agents, it is another process. */
export async function startDemo(script: URL, folder: string): Promise<DemoPlaces> {
  for (const name of readdirSync(folder).filter(
    (each) => each !== "lock" && each !== "lock-journal",
  )) {
    rmSync(join(folder, name), { recursive: true, force: true });
  }
  const [meshDir, runDir] = [join(folder, "mesh"), join(folder, "run")];
  for (const each of [meshDir, runDir]) mkdirSync(each);

  const child = fork(script, [meshDir, runDir]);
  await new Promise((resolve, reject) => {
    child.once("message", resolve).once("error", reject);
    child.once("exit", () => {
      reject(new Error("The demo's agents stopped before they were ready."));
    });
  });
  return { paths: [meshDir], runDir };
}
