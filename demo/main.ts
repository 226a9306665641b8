import { join } from "node:path";
import { z } from "zod";
import { beat, rouse } from "./beat";
import { createDemo, type Demo } from "./demo";
import { seededRandom } from "./random";
import { EVENTS_FILE } from "./seed/behaviour";
import { startToolCalls } from "./work/tool-calls";
import { TRANSCRIPTS } from "./work/transcript";

const WAKE_POLL_MS = 100;
const TOOL_CALL_MS = 5000;
const SEED = 2900;
const LIVE_ROWS_KEPT = 400;
const Pace = z.coerce.number().min(1).max(1e9).default(3000);

function start(): void {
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
  const toolCalls = startToolCalls(demo);
  repeat(demo, toolCalls.step, () => TOOL_CALL_MS);
  repeat(demo, rouse, () => WAKE_POLL_MS);
  repeat(demo, beat, () => demo.random.decimal((pace * 2) / 3, (pace * 4) / 3));

  process.on("disconnect", () => process.exit());
  // The message says that the mesh is ready, and says where its other files are.
  // The parent may have gone while the history was being written.
  const places = {
    events: [join(meshDir, EVENTS_FILE)],
    transcripts: [join(meshDir, TRANSCRIPTS)],
  };
  process.send?.(places, (error: Error | null) => {
    if (error) process.exit();
  });
}

/** A failed step, such as one that met a locked database, is reported, and the next goes ahead. */
function repeat(demo: Demo, step: (demo: Demo) => void, delay: () => number): void {
  setTimeout(() => {
    try {
      step(demo);
    } catch (error) {
      report(error);
    }
    repeat(demo, step, delay);
  }, delay());
}

function report(error: unknown): void {
  console.error(`demo: ${error instanceof Error ? error.message : String(error)}`);
}

try {
  start();
} catch (error) {
  report(error);
  process.exit(1);
}
