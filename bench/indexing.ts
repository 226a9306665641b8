import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { sumOf } from "@/lib/statistics/rate";
import { printComparison, printLimit, timed } from "./figures";
import { plainCopy } from "./plain-copy";
import { serve, type Served } from "./server";
import { nameOf, type MeshShape } from "./traffic";

export const MOST_MEGABYTES = 400;

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  );
}

function megabytesOf(files: string[]): number {
  return sumOf(files, (file) => statSync(file).size) / 2 ** 20;
}

/** The baseline for indexing files: only reading and parsing them. */
function readAndParse(mesh: string): void {
  for (const file of filesIn(mesh))
    if (file.endsWith(".json")) JSON.parse(readFileSync(file, "utf8"));
}

export interface Indexed {
  /** A second server, started on the index that the first one left. */
  server: Served;
  peakMegabytes: number;
}

/** Indexes a mesh from nothing, and then restarts on that index. */
export async function measureIndexing(
  shape: MeshShape,
  mesh: string,
  dataDir: string,
): Promise<Indexed> {
  const name = nameOf(shape);
  rmSync(dataDir, { recursive: true, force: true });
  const isRows = shape.kept === "rows";
  const baselineMs = await timed(() =>
    isRows ? plainCopy(mesh, `${dataDir}-copy.db`) : readAndParse(mesh),
  );
  const first = await serve(mesh, dataDir);
  const peakMegabytes = first.peakMegabytes();
  await first.stop();

  printComparison({
    what: `First indexing of ${name}, against ${isRows ? "a plain copy" : "reading and parsing them"}`,
    unit: "s",
    measured: first.readyMs / 1000,
    against: baselineMs / 1000,
    target: { most: 3 },
  });
  printLimit(`The newest message on show, of ${name}`, first.newestMs / 1000, 3, "s");
  printComparison({
    what: `Index of ${name}, against the sources' bytes`,
    unit: "MB",
    measured: megabytesOf(
      filesIn(dataDir).filter((file) => file.startsWith(join(dataDir, "index"))),
    ),
    against: megabytesOf(filesIn(mesh)),
    target: { most: 2 },
  });
  printLimit(`Peak memory through first indexing of ${name}`, peakMegabytes, MOST_MEGABYTES, "MB");

  const server = await serve(mesh, dataDir);
  printComparison({
    what: `Restart on ${name}, against first indexing`,
    unit: "s",
    measured: server.readyMs / 1000,
    against: first.readyMs / 1000,
    target: isRows ? { most: 0.05 } : null,
  });
  return { server, peakMegabytes };
}
