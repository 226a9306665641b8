import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { parseCount } from "@/server/cli/options";
import { measureArrival } from "./arrival";
import { withBrowser } from "./browser";
import { measureBus } from "./bus";
import { printComparison, HEADING, printLimit, rounded } from "./figures";
import { measureFlood } from "./flood";
import { measureHoldUps } from "./hold-up";
import { measureIdling } from "./idle";
import { measureIndexing, MOST_MEGABYTES } from "./indexing";
import { measureJournal } from "./journal";
import { generateMesh } from "./mesh";
import { measurePause } from "./pause";
import { measureQueries } from "./queries";
import { measureRequests } from "./requests";
import { restart, serve, type Served, settled } from "./server";
import { nameOf, type MeshShape } from "./traffic";
import { measureTranscripts } from "./transcripts";
import { measureVerdicts } from "./verdicts";
import { measureViewers } from "./viewers";
import { measureWriter } from "./writer";

const SMALL = 10_000;
/** The parts that need a server on the largest mesh. */
const ON_THE_LARGEST = [
  "indexing",
  "idle",
  "queries",
  "hold-up",
  "viewers",
  "writer",
  "flood",
  "pause",
  "arrival",
] as const;
const USUAL = [
  ...ON_THE_LARGEST,
  "files",
  "verdicts",
  "requests",
  "journal",
  "transcripts",
] as const;
const PARTS = [...USUAL, "bus"] as const;
type Part = (typeof PARTS)[number];

const options = new Command("npm run bench --")
  .option("--largest <messages>", "the size to hold against 10,000", parseCount, 1_000_000)
  .option("--keep <folder>", "keep meshes and indexes here, and use those that are there")
  .addOption(new Option("--only <parts...>", "what to measure").choices(PARTS).default(USUAL))
  .parse()
  .opts<{ largest: number; keep?: string; only: Part[] }>();

const folder = options.keep ?? mkdtempSync(join(tmpdir(), "compositor-bench-"));
mkdirSync(folder, { recursive: true });
// Each started program adds an exit listener to this process, which would cause a warning.
process.setMaxListeners(0);
if (!options.keep) process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
process.once("SIGINT", () => process.exit(130));

const SHAPES = {
  small: { messages: SMALL, kept: "rows" },
  middle: { messages: options.largest / 10, kept: "rows" },
  large: { messages: options.largest, kept: "rows" },
  files: { messages: options.largest / 10, kept: "files" },
} satisfies Record<string, MeshShape>;

const wanted = (part: Part): boolean => options.only.includes(part);
const durations = new Map<string, number>();

/** Runs the work, and adds its time to the total that is printed under `name` at the end. */
async function addToDuration<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  const began = performance.now();
  const result = await work();
  durations.set(name, (durations.get(name) ?? 0) + performance.now() - began);
  return result;
}

async function runIfWanted(name: Part, work: () => unknown): Promise<void> {
  if (wanted(name)) await addToDuration(name, work);
}

/** Generates a mesh, and passes it to `start` with a data directory. */
async function withMesh<T>(
  shape: MeshShape,
  name: string,
  start: (mesh: string, dataDir: string) => Promise<T>,
): Promise<T> {
  const mesh = await addToDuration("generating", () => generateMesh(folder, shape));
  return addToDuration(name, () =>
    start(mesh, join(folder, `data-${shape.messages}-${shape.kept}`)),
  );
}

async function startLargest(): Promise<Served> {
  if (!wanted("indexing")) return withMesh(SHAPES.large, "starting", serve);
  const against = await withMesh(SHAPES.middle, "indexing", async (mesh, dataDir) => {
    const server = await serve(mesh, mkdtempSync(`${dataDir}-`));
    const megabytes = server.peakMegabytes();
    await server.stop();
    rmSync(server.dataDir, { recursive: true });
    return megabytes;
  });
  const { server, peakMegabytes: measured } = await withMesh(
    SHAPES.large,
    "indexing",
    (...places) => measureIndexing(SHAPES.large, ...places),
  );
  const what = `Peak memory through first indexing, ${nameOf(SHAPES.large)} against a tenth`;
  printComparison({ what, unit: "MB", measured, against, target: { most: 1.5 } });
  return server;
}

/** Returns the large server, which may have been restarted. */
async function measureServing(large: Served): Promise<Served> {
  if (wanted("queries")) {
    const small = await withMesh(SHAPES.small, "starting", serve);
    await runIfWanted("queries", () => measureQueries(small, large));
    await small.stop();
  }
  await runIfWanted("hold-up", () => measureHoldUps(large));
  if (wanted("queries") || wanted("hold-up"))
    printLimit(
      "Peak memory through queries and exports",
      large.peakMegabytes(),
      MOST_MEGABYTES,
      "MB",
    );

  for (const [name, measure] of [
    ["viewers", () => measureViewers(large)],
    ["writer", () => measureWriter(large, folder)],
    ["flood", () => withBrowser((browser) => measureFlood(browser, large))],
    ["pause", () => measurePause(large)],
  ] as const) {
    await runIfWanted(name, () => settled(large).then(measure));
  }
  if (!wanted("arrival")) return large;

  // This part comes last, since its deletions would keep the server busy through any later one.
  const small = await withMesh(SHAPES.small, "starting", serve);
  return addToDuration("arrival", async () => {
    await settled(large);
    const [restarted, alongside] = await Promise.all([restart(large), restart(small)]);
    await withBrowser((browser) => measureArrival(browser, alongside, restarted));
    await alongside.stop();
    return restarted;
  });
}

console.log(HEADING);
const idling: Record<string, Served> = {};
const largest = ON_THE_LARGEST.some(wanted) ? await startLargest() : null;
if (largest) idling[nameOf(SHAPES.large)] = largest;
const files = wanted("files")
  ? await withMesh(SHAPES.files, "files", (...places) => measureIndexing(SHAPES.files, ...places))
  : null;
if (files) idling[nameOf(SHAPES.files)] = files.server;

// Other work does not change an idle server's processor time, so verdicts are measured meanwhile.
await Promise.all([
  runIfWanted("idle", () => measureIdling(idling)),
  runIfWanted("verdicts", () => measureVerdicts(folder)),
]);
await files?.server.stop();
if (largest) await (await measureServing(largest)).stop();
await runIfWanted("requests", () => measureRequests(folder));
await runIfWanted("journal", () => measureJournal(folder));
await runIfWanted("transcripts", async () =>
  measureTranscripts(await generateMesh(folder, SHAPES.small), folder, 1000 * options.largest),
);
await runIfWanted("bus", () => measureBus(folder));

const times = [...durations].map(([name, ms]) => `${name} ${rounded(ms / 1000)} s`);
console.log(`\nIt took ${rounded(performance.now() / 60_000)} minutes: ${times.join(", ")}.`);
