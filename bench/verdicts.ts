import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "@/demo/random";
import type { Page } from "@/lib/list/query";
import type { Approval } from "@/lib/model/kinds/approvals";
import { createAgent } from "@/testing/agent-folder";
import { printComparison } from "./figures";
import { fetchJson, command, serve } from "./server";

const VERDICTS = 300;
const WRITE_EVERY_MS = 60;

/** Counts how often a verdict makes a write by the agent fail. The agent has no busy timeout. */
export async function measureVerdicts(scratch: string): Promise<void> {
  await Promise.all([measure(scratch, "evenly"), measure(scratch, "at random")]);
}

async function measure(scratch: string, rhythm: "evenly" | "at random"): Promise<void> {
  const home = join(scratch, `verdicts ${rhythm} ${Date.now()}`);
  const agent = createAgent(home, "heron");
  for (let n = 0; n < VERDICTS; n++) {
    const request = { to: "human", message_type: "request", subject: `Request ${n}` };
    agent.message(`session-${n}`, `from-heron-${n}.json`, request);
  }
  const server = await serve(agent.folder, join(home, "data"));
  const { items } = await fetchJson<Page<Approval>>(
    `${server.url}/api/v1/approvals?limit=${VERDICTS}`,
  );

  const random = seededRandom(1);
  const writes = { all: 0, failed: 0, going: true };
  async function keepWriting(): Promise<void> {
    while (writes.going) {
      const insert = `INSERT INTO lessons (title) VALUES ('${writes.all++}')`;
      const shell = spawn("sqlite3", [agent.database, insert], { stdio: "ignore" });
      await once(shell, "exit");
      if (shell.exitCode !== 0) writes.failed++;
      const share = rhythm === "evenly" ? 1 : -Math.log(random.decimal(0.001, 1, 6));
      await sleep(WRITE_EVERY_MS * share);
    }
  }
  const writing = keepWriting();
  for (const { id, cid } of items) {
    await command(server, `approvals/${id}/decision`, { verdict: "approve", cid });
    await sleep(random.int(0, WRITE_EVERY_MS));
  }
  writes.going = false;
  await writing;
  await server.stop();
  rmSync(home, { recursive: true });
  printComparison({
    what: `Failures among ${writes.all} writes that an agent makes ${rhythm}, against its verdicts`,
    unit: "times",
    measured: writes.failed,
    against: items.length,
    target: { most: 0.01 },
  });
}
