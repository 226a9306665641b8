import { setTimeout as sleep } from "node:timers/promises";
import { printComparison } from "./figures";
import { type Served, settled } from "./server";

const IDLE_MS = 30_000;

export async function measureIdling(servers: Record<string, Served>): Promise<void> {
  await Promise.all(Object.values(servers).map(settled));
  const before = Object.values(servers).map((server) => server.processorMs());
  await sleep(IDLE_MS);
  Object.entries(servers).forEach(([name, server], place) => {
    const measured = server.processorMs() - (before[place] ?? 0);
    const what = `Processor time while idle, ${name}`;
    printComparison({ what, unit: "ms", measured, against: IDLE_MS, target: { most: 0.02 } });
  });
}
