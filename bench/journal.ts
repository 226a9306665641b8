import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MOST_IN_BATCH } from "@/lib/api/commands";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import type { Page } from "@/lib/list/query";
import type { Approval } from "@/lib/model/kinds/approvals";
import { createAgent } from "@/testing/agent-folder";
import { percentile, printComparison, SAMPLES, timed } from "./figures";
import { command, fetchJson, restart, serve, type Served, settled } from "./server";

const SIZES = [3000, 300];

async function pendingOn({ url }: Served, limit: number): Promise<Pick<Approval, "id" | "cid">[]> {
  const address = `${url}/api/v1/approvals?status=pending&limit=${limit}`;
  return (await fetchJson<Page<Approval>>(address)).items.map(({ id, cid }) => ({ id, cid }));
}

/** Returns a restarted server that has given this many verdicts, and has `SAMPLES` more to give. */
async function afterVerdicts(home: string, verdicts: number): Promise<Served> {
  const agent = createAgent(home, "heron");
  for (let n = 0; n < verdicts + SAMPLES; n++) {
    const request = { to: "human", message_type: "request", subject: `Request ${n}` };
    agent.message(COORDINATION_SESSION, `from-heron-${n}.json`, request);
  }
  const server = await serve(agent.folder, join(home, "data"));
  for (let given = 0; given < verdicts; given += MOST_IN_BATCH) {
    const items = await pendingOn(server, MOST_IN_BATCH);
    await command(server, "approvals/batch", { verdict: "approve", items });
  }
  await settled(server);
  return restart(server);
}

/** Measures what the verdicts of the past cost, when all of them were given in one session. */
export async function measureJournal(scratch: string): Promise<void> {
  const folder = mkdtempSync(join(scratch, "journal-"));
  const servers: Served[] = [];
  for (const size of SIZES) servers.push(await afterVerdicts(join(folder, String(size)), size));

  await Promise.all(servers.map(settled));
  const samples = servers.map((): number[] => []);
  for (let n = 0; n < SAMPLES; n++) {
    for (const [place, server] of servers.entries()) {
      for (const { id, cid } of await pendingOn(server, 1)) {
        const verdict = { verdict: "approve", cid };
        samples[place]?.push(
          await timed(() => command(server, `approvals/${id}/decision`, verdict)),
        );
      }
    }
  }

  function print(what: string, unit: string, figures: number[], most?: number): void {
    const [measured = NaN, against = NaN] = figures;
    const target = most === undefined ? null : { most };
    printComparison({
      what: `${what} after 3,000 verdicts, against 300`,
      unit,
      measured,
      against,
      target,
    });
  }
  print(
    "One more verdict, median,",
    "ms",
    samples.map((each) => percentile(each, 0.5)),
    2,
  );
  print(
    "A restart",
    "s",
    servers.map(({ readyMs }) => readyMs / 1000),
  );
  print(
    "Peak memory",
    "MB",
    servers.map(({ peakMegabytes }) => peakMegabytes()),
  );
  await Promise.all(servers.map(({ stop }) => stop()));
  rmSync(folder, { recursive: true });
}
