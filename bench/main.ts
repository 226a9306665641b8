import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import { parseCount } from "@/server/cli/options";
import { measureArrival, measureFlood, withBrowser } from "./browser";
import { measureBus } from "./bus";
import { measureIdling, measureWriter } from "./disturbance";
import { compare, HEADING, rounded, state, timed } from "./figures";
import { generateMesh, type Shape } from "./mesh";
import { measurePause } from "./pause";
import { plainCopy } from "./plain-copy";
import { measureQueries } from "./queries";
import { serve, type Served } from "./server";
import { measureVerdicts } from "./verdicts";
import { measureViewers } from "./viewers";

const SMALL = 10_000;
const PARTS = [
  "indexing",
  "queries",
  "idle",
  "arrival",
  "writer",
  "viewers",
  "flood",
  "pause",
  "verdicts",
  "bus",
] as const;

const options = new Command("npm run bench --")
  .option("--largest <messages>", "the size to hold against 10,000", parseCount, 1_000_000)
  .option("--keep <folder>", "keep meshes and indexes here, and use those that are there")
  .addOption(new Option("--only <parts...>", "what to measure").choices(PARTS).default(PARTS))
  .parse()
  .opts<{ largest: number; keep?: string; only: (typeof PARTS)[number][] }>();

const folder = options.keep ?? mkdtempSync(join(tmpdir(), "compositor-bench-"));
mkdirSync(folder, { recursive: true });
if (!options.keep) process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
process.once("SIGINT", () => process.exit(130));

const wanted = (part: (typeof PARTS)[number]): boolean => options.only.includes(part);
const nameOf = ({ messages, kept }: Shape): string => `${messages.toLocaleString("en")} ${kept}`;
const dataDirOf = ({ messages, kept }: Shape): string => join(folder, `data-${messages}-${kept}`);

async function indexed(shape: Shape): Promise<Served> {
  const [mesh, dataDir, name] = [generateMesh(folder, shape), dataDirOf(shape), nameOf(shape)];
  if (!wanted("indexing")) return serve(mesh, dataDir);

  rmSync(dataDir, { recursive: true, force: true });
  const copyMs =
    shape.kept === "rows" && (await timed(() => plainCopy(mesh, join(folder, "copy.db"))));
  const server = await serve(mesh, dataDir);
  const [what, measured] = [`First indexing of ${name}`, server.readyMs / 1000];
  if (copyMs === false) state(what, `${rounded(measured)} s`);
  else {
    const against = copyMs / 1000;
    compare({
      what: `${what}, against a plain copy`,
      unit: "s",
      measured,
      against,
      target: { most: 4 },
    });
  }
  state(`First messages on show, of ${name}`, `${rounded(server.usableMs / 1000)} s`);
  state(`Index of ${name}`, `${rounded(statSync(join(dataDir, "index.db")).size / 2 ** 30)} GB`);
  return server;
}

async function restarted(server: Served, shape: Shape): Promise<Served> {
  await server.stop();
  const again = await serve(server.mesh, dataDirOf(shape));
  const [measured, against] = [again.readyMs / 1000, server.readyMs / 1000];
  const what = `Restart on ${nameOf(shape)}, against first indexing`;
  compare({ what, unit: "s", measured, against, target: { most: 0.05 } });
  return again;
}

const shapes = {
  small: { messages: SMALL, kept: "rows" },
  middle: { messages: options.largest / 10, kept: "rows" },
  large: { messages: options.largest, kept: "rows" },
  files: { messages: options.largest / 10, kept: "files" },
} satisfies Record<string, Shape>;

async function measureOneHost(): Promise<void> {
  const idling: Record<string, Served> = {};
  let large = await indexed(shapes.large);
  if (wanted("indexing")) {
    const middle = await indexed(shapes.middle);
    const what = `Peak memory through first indexing, ${nameOf(shapes.large)} against a tenth`;
    const [measured, against] = [large.peakMegabytes(), middle.peakMegabytes()];
    compare({ what, unit: "MB", measured, against, target: { most: 1.5 } });
    await middle.stop();
    large = await restarted(large, shapes.large);
    idling[nameOf(shapes.files)] = await restarted(await indexed(shapes.files), shapes.files);
  }
  if (wanted("idle")) await measureIdling({ [nameOf(shapes.large)]: large, ...idling });
  for (const server of Object.values(idling)) await server.stop();

  const small = await serve(generateMesh(folder, shapes.small), dataDirOf(shapes.small));
  if (wanted("queries")) await measureQueries(small, large);
  if (wanted("arrival")) await withBrowser((browser) => measureArrival(browser, small, large));
  await small.stop();
  if (wanted("viewers")) await measureViewers(large);
  if (wanted("writer")) await measureWriter(large, folder);
  if (wanted("flood")) await withBrowser((browser) => measureFlood(browser, large));
  if (wanted("pause")) await measurePause(large);
  await large.stop();
}

console.log(HEADING);
if (options.only.some((part) => part !== "bus" && part !== "verdicts")) await measureOneHost();
if (wanted("verdicts")) await measureVerdicts(folder);
if (wanted("bus")) await measureBus(folder);
