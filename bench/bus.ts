import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BreakerState } from "@/lib/api/commands";
import { connectNats } from "@/server/cluster/nats/connect";
import { FACTS } from "@/server/cluster/nats/streams";
import { createAgent } from "@/testing/agent-folder";
import { NATS_SERVER, startNats } from "@/testing/nats";
import { send, deleteSent } from "./agent";
import { printComparison, percentile, rounded, printFigure, timed } from "./figures";
import { generateMesh } from "./mesh";
import { fetchJson, command, launch, type Program, serve, totalOf } from "./server";
import { agentNamed } from "./traffic";

const MESSAGES = 20_000;
const ROUNDS = 100;
const MANY_AGENTS = { hosts: 10, agentsEach: 100 };
const IDLE_MS = 20_000;
const TIMEOUT_MS = 600_000;

interface Cluster {
  replica: () => Promise<Program>;
  collector: (path: string) => Promise<Program>;
  storedBytes: () => Promise<number>;
}

async function until(holds: () => Promise<boolean>): Promise<void> {
  const end = performance.now() + TIMEOUT_MS;
  while (!(await holds())) {
    if (performance.now() > end) throw new Error("The cluster did not catch up.");
    await sleep(100);
  }
}

/** Runs `work` against three NATS servers, each of which keeps every stream. */
async function withCluster(
  parent: string,
  work: (cluster: Cluster) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(parent, "bus-"));
  const nats = await startNats(folder, 3);
  process.once("exit", () => void nats.stop());
  const started: Program[] = [];

  async function start(args: string[], readyPattern?: RegExp): Promise<Program> {
    const home = mkdtempSync(join(folder, "home-"));
    const common = ["--nats", nats.urls.join(), "--data-dir", home, "--run-dir", join(home, "run")];
    const program = await launch("dist/cli.js", [...args, ...common], readyPattern);
    started.push(program);
    return program;
  }

  try {
    await work({
      replica: () => start(["serve", "--port", "0"]),
      collector: (path) => start(["collect", path], /is collecting/),
      async storedBytes() {
        const bus = await connectNats({ servers: nats.urls }, { name: "bench", patienceMs: 0 });
        const { state: stream } = await bus.manager.streams.info(FACTS.name);
        await bus.nats.close();
        return stream.bytes;
      },
    });
  } finally {
    await Promise.all(started.map(({ stop }) => stop()));
    await nats.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Commits one message in each round, and times how long its event takes to reach a viewer. */
async function delaysTo({ url }: Program, mesh: string): Promise<number[]> {
  const { body } = await fetch(`${url}/api/v1/events`);
  const events = body?.pipeThrough(new TextDecoderStream()).getReader();
  const delays: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(200 + (round % 7) * 13);
    const marker = `over the bus ${round} `;
    send(mesh, marker);
    const began = performance.now();
    for (let heard = ""; !heard.includes(marker);) {
      const { value } = (await events?.read()) ?? {};
      if (value === undefined) throw new Error("The event stream ended.");
      heard = heard.slice(-marker.length) + value;
    }
    delays.push(performance.now() - began);
  }
  await events?.cancel();
  deleteSent(mesh);
  return delays;
}

async function measureOneHost(folder: string, cluster: Cluster): Promise<void> {
  const mesh = await generateMesh(folder, { messages: MESSAGES, kept: "rows" });
  const dataDir = mkdtempSync(join(folder, "direct-"));
  const direct = await serve(mesh, dataDir);
  const lists = ["messages", "claims", "flags"];
  const totals = (program: Program): Promise<number[]> =>
    Promise.all(lists.map((list) => totalOf(program, list)));
  const expected = await totals(direct);
  const directDelays = await delaysTo(direct, mesh);
  await direct.stop();
  rmSync(dataDir, { recursive: true });

  const isComplete = async (program: Program): Promise<boolean> =>
    (await totals(program)).join() === expected.join();
  const replica = await cluster.replica();
  const throughMs = await timed(async () => {
    await cluster.collector(mesh);
    await until(() => isComplete(replica));
  });
  const delays = await delaysTo(replica, mesh);
  const joiningMs = await timed(async () => {
    const late = await cluster.replica();
    await until(() => isComplete(late));
  });

  const records = expected.reduce((sum, total) => sum + total, 0);
  const against = (1000 * records) / direct.readyMs;
  for (const [what, ms] of [
    ["From a collector to a replica", throughMs],
    ["Into a new replica", joiningMs],
  ] as const) {
    const rate = { unit: "records/s", measured: (1000 * records) / ms, against, target: null };
    printComparison({ what: `${what}, against reading in place`, ...rate });
  }
  for (const share of [0.5, 0.99]) {
    const what = `Delay from commit to viewer over the bus, p${100 * share}, against in place`;
    const [measured = NaN, inPlace = NaN] = [delays, directDelays].map((each) =>
      percentile(each, share),
    );
    printComparison({ what, unit: "ms", measured, against: inPlace, target: null });
  }
  const bytes = (await cluster.storedBytes()) / MESSAGES;
  printFigure("Stream for a message with its claims and flags", `${rounded(bytes / 1024)} KB`);
}

async function measureManyAgents(folder: string, cluster: Cluster): Promise<void> {
  const parent = mkdtempSync(join(folder, "crowd-"));
  const hosts = Array.from({ length: MANY_AGENTS.hosts }, (_, host) => join(parent, String(host)));
  for (const [host, home] of hosts.entries())
    for (let place = 0; place < MANY_AGENTS.agentsEach; place++)
      createAgent(home, host === 0 ? agentNamed(place) : `agent-${host}-${place}`).heartbeat();
  const agents = MANY_AGENTS.hosts * MANY_AGENTS.agentsEach;
  const of = `${agents.toLocaleString("en")} agents on ${MANY_AGENTS.hosts} hosts`;

  const replica = await cluster.replica();
  const collectors: Program[] = [];
  for (const home of hosts) collectors.push(await cluster.collector(home));
  // Each agent has two sources, its database and its files, and each host has one.
  await until(async () => (await totalOf(replica, "sources")) === 2 * agents + MANY_AGENTS.hosts);
  await sleep(IDLE_MS);
  const programs = { replica, collector: collectors[0] ?? replica };
  const before = Object.values(programs).map(({ processorMs }) => processorMs());
  await sleep(IDLE_MS);
  Object.entries(programs).forEach(([name, { processorMs, peakMegabytes }], place) => {
    const share = (100 * (processorMs() - (before[place] ?? 0))) / IDLE_MS;
    const figure = `${rounded(peakMegabytes())} MB, ${rounded(share)}% of a core`;
    printFigure(`A ${name}'s peak memory and idle work, with ${of}`, figure);
  });

  const delays = await delaysTo(replica, hosts[0] ?? "");
  const [median, worst] = [0.5, 0.99].map((share) => rounded(percentile(delays, share)));
  printFigure(
    `Delay from commit to viewer, p50 and p99, with ${of}`,
    `${median ?? ""} and ${worst ?? ""} ms`,
  );
  const pauseMs = await timed(async () => {
    const url = `${replica.url}/api/v1/breaker`;
    await command(replica, "breaker", { paused: true });
    await until(async () =>
      (await fetchJson<BreakerState>(url)).hosts.every(({ paused }) => paused),
    );
  });
  printFigure(`A mesh-wide pause, until all have confirmed, with ${of}`, `${rounded(pauseMs)} ms`);
  rmSync(parent, { recursive: true });
}

/** Throughput and delay through NATS, and the cost of 1,000 agents, all on this machine. */
export async function measureBus(folder: string): Promise<void> {
  if (!NATS_SERVER) {
    printFigure("The bus", "not measured: nats-server is not installed");
    return;
  }
  await withCluster(folder, (cluster) => measureOneHost(folder, cluster));
  await withCluster(folder, (cluster) => measureManyAgents(folder, cluster));
}
