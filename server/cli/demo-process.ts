import { fork } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CheckBody } from "@/lib/api/hook";
import type { Services } from "@/server/api/services";
import { answerHook } from "@/server/commands/hooks";
import type { JournalEvent } from "@/server/journal/event";

/** The first message of the demo's process. */
interface Ready {
  events: string[];
  transcripts: string[];
  setup: JournalEvent[];
}

interface DemoProcess {
  places: { paths: string[]; runDir: string } & Omit<Ready, "setup">;
  /** Records the demo's rules and pins, and from then on answers its agents' hooks. */
  connect: (services: Services) => Promise<void>;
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
export async function startDemo(script: URL, folder: string): Promise<DemoProcess> {
  clearDemoFolder(folder);
  const meshDir = join(folder, "mesh");
  const runDir = join(folder, "run");
  for (const each of [meshDir, runDir]) mkdirSync(each);

  const child = fork(script, [meshDir, runDir]);
  const { setup, ...files } = await new Promise<Ready>((resolve, reject) => {
    child.once("message", resolve).once("error", reject);
    child.once("exit", () => {
      reject(new Error("The demo's agents stopped before they were ready."));
    });
  });
  // Without a callback, sending to a demo that has just ended would be an unhandled error.
  const tell = (message: object): void => void child.send(message, () => undefined);
  return {
    places: { paths: [meshDir], runDir, ...files },
    async connect({ engine, commands }) {
      for (const event of setup) await engine.journal.append("demo", event);
      child.on("message", ({ agent, body }: { agent: string; body: CheckBody }) =>
        tell(answerHook(commands, agent, body)),
      );
      tell({});
    },
  };
}
