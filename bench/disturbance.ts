import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { send, unsend } from "./agent";
import { compare, state } from "./figures";
import type { Served } from "./server";
import { agentNamed } from "./traffic";

const ROUNDS = 8;
const ROUND_MS = 2000;
const IDLE_MS = 60_000;

/** An agent commits as fast as it can: to its watched database, and in turn to a copy of it. */
export async function measureWriter({ mesh }: Served, scratch: string): Promise<void> {
  const copy = join(scratch, "unwatched");
  cpSync(join(mesh, agentNamed(0)), join(copy, agentNamed(0)), { recursive: true });
  const commits = new Map([mesh, copy].map((folder) => [folder, 0]));
  let [sent, failed] = [0, 0];

  for (let round = 0; round < ROUNDS; round++) {
    for (const [folder, count] of commits) {
      const [end, before] = [performance.now() + ROUND_MS, sent];
      while (performance.now() < end) {
        try {
          send(folder, `writer ${sent + failed} `);
          sent++;
        } catch {
          failed++;
        }
      }
      commits.set(folder, count + sent - before);
      // Time for the watcher to finish, so that it does not slow the unwatched round.
      await sleep(ROUND_MS);
    }
  }
  unsend(mesh);
  rmSync(copy, { recursive: true });

  const [measured = 0, against = 0] = [...commits.values()].map(
    (n) => (1000 * n) / (ROUNDS * ROUND_MS),
  );
  const what = "An agent's commits, watched against unwatched";
  compare({ what, unit: "a second", measured, against, target: { least: 0.9 } });
  state("Commits that failed", `${failed} of ${sent + failed}`);
}

export async function measureIdling(servers: Record<string, Served>): Promise<void> {
  await sleep(IDLE_MS);
  const before = Object.values(servers).map((server) => server.processorMs());
  await sleep(IDLE_MS);
  Object.entries(servers).forEach(([name, server], place) => {
    const measured = server.processorMs() - (before[place] ?? 0);
    const what = `Processor time while idle, ${name}`;
    compare({ what, unit: "ms", measured, against: IDLE_MS, target: { most: 0.02 } });
  });
}
