import { isRefusal } from "@/lib/errors/refusal";
import type { Progress } from "@/lib/model/kinds/sources";
import { formatNumber } from "@/lib/text/words";
import type { Engine } from "@/server/queries/engine";
import { progressOf } from "@/server/queries/progress";

const EVERY_MS = 1000;
const CELLS = 30;

function barOf({ done, total }: Progress): string {
  const lit = Math.floor((CELLS * done) / total);
  const bar = "█".repeat(lit).padEnd(CELLS, "░");
  return `Indexing, newest first ${bar} ${Math.floor((100 * done) / total)}% (${formatNumber(done)} of ${formatNumber(total)})`;
}

/** Shows indexing progress: as a bar on a terminal, and otherwise as a line for every 10%. */
export function showProgress({ views, ready }: Engine): void {
  const output = process.stderr;
  let tenths: number | null = null;

  function draw(): void {
    const progress = progressOf(views.full.reader);
    if (!progress) return;
    const reached = Math.floor((10 * progress.done) / progress.total);
    if (output.isTTY) output.write(`\r\x1b[K${barOf(progress).slice(0, output.columns - 1)}`);
    else if (reached !== tenths) output.write(`${barOf(progress)}\n`);
    tenths = reached;
  }

  const timer = setInterval(() => {
    try {
      draw();
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }, EVERY_MS).unref();
  void ready.then(() => {
    clearInterval(timer);
    if (tenths !== null) output.write(`${output.isTTY ? "\r\x1b[K" : ""}Indexed.\n`);
  });
}
