import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "@/demo/random";
import { type TranscriptWriter, transcriptWriter } from "@/demo/work/transcript";
import type { Page } from "@/lib/list/query";
import { HOOK_FILES, HOOK_FOLDER } from "@/lib/rules/hook-files";
import { STARTER_RULES } from "@/lib/rules/model";
import type { Usage } from "@/lib/runs/model";
import { sumOf } from "@/lib/statistics/rate";
import { HOUR } from "@/lib/time/moment";
import { stored } from "@/server/platform/sql";
import { send, deleteSent } from "./agent";
import { delayOf } from "./arrival";
import { open, withBrowser } from "./browser";
import { printComparison, printLimit, percentile, SAMPLES, printFigure, timed } from "./figures";
import { MOST_MEGABYTES } from "./indexing";
import { prose } from "./prose";
import { fetchJson, command, serve, type Served, settled, TOKEN } from "./server";

const CCUSAGE = "ccusage@18.0.11";
const CALLS_IN_A_RUN = 100;
const MEGABYTE = 1e6;

function agentsIn(mesh: string): string[] {
  const entries = readdirSync(mesh, { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? join(mesh, entry.name) : []));
}

/** Writes runs of tool calls, whose results average 4 KB, until they fill `bytes`. */
function writeTranscripts(projects: string, folders: string[], bytes: number): number {
  const random = seededRandom(1);
  let written = 0;
  for (let number = 0; written < bytes; number++) {
    const cwd = random.pick(folders);
    const startsAt = Date.UTC(2026, 0) + number * HOUR;
    const run = transcriptWriter({ projects, cwd, session: `run-${number}`, startsAt });
    run.prompt(prose(random, 500));
    for (let call = 0; call < CALLS_IN_A_RUN; call++)
      run.call("Bash", { command: `grep ${prose(random, 40)}` }, prose(random, 4000));
    run.reply(prose(random, 1000));
    written += statSync(run.file).size;
  }
  return written;
}

async function ccusageOn(home: string): Promise<{ ms: number; tokens: number }> {
  execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", home, CCUSAGE]);
  const args = [join(home, "node_modules/ccusage/dist/index.js"), "daily", "--offline", "--json"];
  const env = { HOME: home, CLAUDE_CONFIG_DIR: home, NODE_ENV: "production" } as const;
  let report = "";
  const ms = await timed(() => {
    report = execFileSync(process.execPath, args, { env, encoding: "utf8" });
  });
  return { ms, tokens: stored<{ totals: { totalTokens: number } }>(report).totals.totalTokens };
}

function megabytesIn(folder: string): number {
  return sumOf(readdirSync(folder), (name) => statSync(join(folder, name)).size) / MEGABYTE;
}

async function measureLines(server: Served, run: TranscriptWriter): Promise<void> {
  run.prompt("Begin");
  const live = `${server.url}/api/v1/runs?sessionId=live`;
  while ((await fetchJson<Page>(live)).total === 0) await sleep(100);
  const id = (await fetchJson<Page>(live)).items[0]?.id ?? "";
  await withBrowser(async (browser) => {
    const timeline = await open(browser, `${server.url}/operations/runs/${id}`, TOKEN);
    const pulse = await open(browser, server.url);
    const lines: number[] = [];
    const commits: number[] = [];
    for (let n = 0; n < SAMPLES; n++) {
      await settled(server);
      lines.push(await delayOf(timeline, `said${n}x`, () => run.reply(`said${n}x`)));
      await settled(server);
      commits.push(await delayOf(pulse, `sent ${n} `, () => send(server.mesh, `sent ${n} `)));
    }
    const measured = percentile(lines, 0.95);
    const against = percentile(commits, 0.95);
    const what = "From a transcript's line to the page, against a commit, p95";
    printComparison({ what, unit: "ms", measured, against, target: { most: 1.5 } });
  });
  deleteSent(server.mesh, 0);
}

async function measureHook(server: Served, folder: string): Promise<void> {
  for (const { action, tool, pattern } of STARTER_RULES)
    await command(server, "rules", { action, tool, pattern });
  const { key } = await command<{ key: string }>(server, "keys", { name: "a", role: "reporter" });
  mkdirSync(folder);
  const install = ["dist/cli.js", "hook", "install", folder, "--url", server.url, "--key", key];
  execFileSync(process.execPath, install);
  const own = join(folder, HOOK_FOLDER);
  const call = { session_id: "s", tool_use_id: "t", tool_name: "Bash" };
  const input = JSON.stringify({ ...call, tool_input: { command: "cd lib && ls -l" } });
  const node = (args: string[]): Promise<number> =>
    timed(() => {
      const { status } = spawnSync(process.execPath, args, { input });
      if (status !== 0) throw new Error(`node ${args.join(" ")} failed.`);
    });
  const hooks: number[] = [];
  const bare: number[] = [];
  for (let n = 0; n < SAMPLES; n++) {
    hooks.push(await node([join(own, HOOK_FILES.script), own]));
    bare.push(await node(["-e", "0"]));
  }
  const measured = percentile(hooks, 0.5);
  const against = percentile(bare, 0.5);
  const what = "The hook on a call that no rule holds, against `node -e 0`, median";
  printComparison({ what, unit: "ms", measured, against, target: { most: 1.5 } });
}

/** Measures what transcripts add to a mesh whose own records are already indexed. */
export async function measureTranscripts(
  mesh: string,
  folder: string,
  bytes: number,
): Promise<void> {
  const home = mkdtempSync(join(folder, "transcripts-"));
  const projects = join(home, "projects");
  const dataDir = join(home, "data");
  const folders = agentsIn(mesh);
  const megabytes = writeTranscripts(projects, folders, bytes) / MEGABYTE;
  const ccusage = await ccusageOn(home);
  await (await serve(mesh, dataDir)).stop();
  const before = megabytesIn(dataDir);

  const server = await serve(mesh, dataDir, ["--transcripts", projects]);
  const usage = await fetchJson<Usage>(`${server.url}/api/v1/usage?by=day`);
  const tokens =
    usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  printFigure("Tokens, less those that ccusage counts", `${tokens - ccusage.tokens} of ${tokens}`);
  printComparison({
    what: `Totals of ${Math.round(megabytes)} MB of transcripts: ccusage, against Compositor`,
    unit: "s",
    measured: ccusage.ms / 1000,
    against: server.readyMs / 1000,
    target: { least: 3 },
  });
  printLimit("Peak memory through reading them", server.peakMegabytes(), MOST_MEGABYTES, "MB");
  printComparison({
    what: "What they add to the data directory, against their bytes",
    unit: "MB",
    measured: megabytesIn(dataDir) - before,
    against: megabytes,
    target: { most: 0.25 },
  });

  const cwd = folders[0] ?? mesh;
  await measureLines(
    server,
    transcriptWriter({ projects, cwd, session: "live", startsAt: Date.now() }),
  );
  await measureHook(server, join(home, "hooked"));
  await server.stop();
}
