import { once } from "node:events";
import { join } from "node:path";
import { z } from "zod";
import { sendNextMessage, cycleDueAgents } from "./schedule";
import { createDemo, type Demo } from "./demo";
import { seededRandom } from "./random";
import { EVENTS_FILE } from "./seed/behaviour";
import { AGENT_IDS } from "./story/agents";
import { OPERATOR_SETUP } from "./story/operator";
import { demoHook } from "./work/hook";
import { startToolCalls } from "./work/tool-calls";
import { TRANSCRIPTS } from "./work/transcript";

const WAKE_POLL_MS = 100;
const TOOL_CALL_MS = 5000;
const SEED = 2900;
const LIVE_ROWS_KEPT = 400;
const Pace = z.coerce.number().min(1).max(1e9).default(3000);

async function start(): Promise<void> {
  const [meshDir, runDir] = process.argv.slice(2);
  if (!meshDir || !runDir) throw new Error("Usage: demo.js MESH_DIR RUN_DIR");
  const pace = Pace.safeParse(process.env.COMPOSITOR_DEMO_PACE_MS).data;
  if (pace === undefined) {
    throw new Error("COMPOSITOR_DEMO_PACE_MS must be a number of milliseconds, from 1 to 1e9.");
  }

  const demo = createDemo({
    meshDir,
    runDir,
    clock: Date.now,
    random: seededRandom(SEED),
    liveRowsKept: LIVE_ROWS_KEPT,
  });
  const hook = demoHook(meshDir);
  const toolCalls = startToolCalls(demo, hook);
  repeat(demo, cycleDueAgents, () => WAKE_POLL_MS);
  repeat(demo, sendNextMessage, () => demo.random.decimal((pace * 2) / 3, (pace * 4) / 3));

  process.on("disconnect", () => process.exit());
  // This tells the parent, which is the server, what else to follow and what to add to its journal.
  const ready = {
    events: [join(meshDir, EVENTS_FILE)],
    transcripts: [join(meshDir, TRANSCRIPTS)],
    setup: OPERATOR_SETUP,
  };
  process.send?.(ready, (error: Error | null) => {
    // The parent has gone while the history was being written.
    if (error) process.exit();
  });

  // The parent answers once it can take the hook's checks.
  await once(process, "message");
  for (const agent of AGENT_IDS) await hook.check(agent, null);
  repeat(demo, toolCalls.step, () => TOOL_CALL_MS);
}

/** Runs `step` for ever, with `delay` before each run. A failure is reported, and stops nothing. */
function repeat(demo: Demo, step: (demo: Demo) => unknown, delay: () => number): void {
  setTimeout(() => {
    void Promise.resolve(demo)
      .then(step)
      .catch(report)
      .then(() => repeat(demo, step, delay));
  }, delay());
}

function report(error: unknown): void {
  console.error(`demo: ${error instanceof Error ? error.message : String(error)}`);
}

try {
  await start();
} catch (error) {
  report(error);
  process.exit(1);
}
