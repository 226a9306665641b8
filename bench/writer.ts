import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { send, deleteSent } from "./agent";
import { printComparison, printLimit, percentile } from "./figures";
import { type Served, settled } from "./server";
import { agentNamed } from "./traffic";

const ROUNDS = 5;
const ROUND_MS = 2000;

/** Compares how fast an agent can commit to a watched database, and to an unwatched copy. */
export async function measureWriter(server: Served, scratch: string): Promise<void> {
  const copy = join(scratch, "unwatched");
  cpSync(join(server.mesh, agentNamed(0)), join(copy, agentNamed(0)), { recursive: true });
  let tried = 0;
  let failed = 0;

  function commitsASecond(folder: string): number {
    const end = performance.now() + ROUND_MS;
    const before = tried - failed;
    while (performance.now() < end) {
      try {
        send(folder, `writer ${tried++} `);
      } catch {
        failed++;
      }
    }
    return (1000 * (tried - failed - before)) / ROUND_MS;
  }

  const watched: number[] = [];
  const unwatched: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    unwatched.push(commitsASecond(copy));
    watched.push(commitsASecond(server.mesh));
    // The server must finish reading, or it would slow the unwatched round too.
    await settled(server);
  }
  deleteSent(server.mesh);
  rmSync(copy, { recursive: true });

  const measured = percentile(watched, 0.5);
  const against = percentile(unwatched, 0.5);
  const what = "An agent's commits, watched against unwatched";
  printComparison({ what, unit: "a second", measured, against, target: { least: 0.95 } });
  printLimit(`Commits that failed, of ${tried.toLocaleString("en")}`, failed, 0, "commits");
}
