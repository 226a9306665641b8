import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Snapshot } from "@/lib/live/events";
import { standIn } from "@/testing/runtimes";
import { printComparison, percentile, SAMPLES, timed } from "./figures";
import { wordOf } from "./prose";
import { fetchJson, command, type Served, settled, totalOf } from "./server";

const REST_MS = 40;
const LONG_SESSION = 20_000;

/**
 * Returns the p95 of the time that the server takes to answer a pause. `prepareNext` must lift the
 * pause again. The first sample only warms up.
 */
async function timePauses(server: Served, prepareNext: () => unknown): Promise<number> {
  const samples: number[] = [];
  for (let n = -1; n < SAMPLES; n++) {
    const ms = await timed(() => command(server, "breaker", { paused: true }));
    if (!existsSync(join(server.runDir, "mesh-pause"))) throw new Error("It did not pause.");
    if (n >= 0) samples.push(ms);
    await prepareNext();
    await sleep(REST_MS);
  }
  return percentile(samples, 0.95);
}

/** Times a pause while nothing else happens, and then under each load that could hold it up. */
export async function measurePause(server: Served): Promise<void> {
  // An interrupted run may have left this agent's folder.
  rmSync(join(server.mesh, "sleeper"), { recursive: true, force: true });
  const agent = standIn("agentd", server.mesh, "sleeper", server.runDir);
  while ((await totalOf(server, "budgets?agent=sleeper")) === 0) await sleep(200);
  const resume = (): Promise<unknown> => command(server, "breaker", { paused: false });
  await settled(server);
  const against = await timePauses(server, resume);
  function report(load: string, measured: number): void {
    const what = `A pause ${load}, against idle, p95`;
    printComparison({ what, unit: "ms", measured, against, target: { most: 3 } });
  }

  const searching = new AbortController();
  const searches = searchUntil(server, searching.signal);
  report("during slow searches", await timePauses(server, resume));
  searching.abort();
  await searches;

  // Simulate a full disk with a file size limit. It applies to the server, and not to the agent.
  const limitFiles = (bytes: string): unknown =>
    execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  limitFiles("0");
  const removeFile = (): void => rmSync(join(server.runDir, "mesh-pause"));
  report("with a full data disk", await timePauses(server, removeFile));
  limitFiles("unlimited");
  await resume();

  // Whenever a session has been indexed, another arrives, so that every pause meets the load.
  let sessions = 0;
  async function keepIndexing(): Promise<void> {
    await resume();
    const indexed = await totalOf(server, `messages?session=assembly-${sessions}`);
    if (sessions > 0 && indexed < LONG_SESSION) return;
    addLongSession(agent.folder, `assembly-${++sessions}`);
  }
  // After the full disk, the index stays stalled for some seconds until the server tries again.
  while ((await fetchJson<Snapshot>(`${server.url}/api/v1/summary`)).summary.mesh.stalled !== null)
    await sleep(200);
  await keepIndexing();
  report("while a long session with votes is indexed", await timePauses(server, keepIndexing));
  rmSync(agent.folder, { recursive: true });
}

/** Repeats the slowest kind of search: the exact total for a short prefix of a common word. */
async function searchUntil({ url }: Served, signal: AbortSignal): Promise<void> {
  for (let n = 0; !signal.aborted; n++) {
    const answer = await fetch(
      `${url}/api/v1/records?exact=true&q=${wordOf(1 + (n % 20)).slice(0, 3)}`,
    );
    await answer.arrayBuffer();
  }
}

/** Flushes the files to disk before moving them in, or a pause's fsync would wait for them. */
function addLongSession(folder: string, name: string): void {
  const session = join(folder, "draft");
  mkdirSync(session, { recursive: true });
  for (let turn = 0; turn < LONG_SESSION; turn++) {
    const part =
      turn % 100 === 0 ? { consensus: { tier: "C2" } } : turn % 100 <= 6 && { vote: "agree" };
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, turn)).toISOString();
    const message = { turn, timestamp, from: `voter-${turn % 7}`, to: "all", ...part };
    writeFileSync(join(session, `from-voter-${turn}.json`), JSON.stringify(message));
  }
  execFileSync("sync", ["--file-system", session]);
  renameSync(session, join(folder, "transport/sessions", name));
}
