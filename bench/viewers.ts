import { connect, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { send, deleteSent } from "./agent";
import { printComparison, percentile } from "./figures";
import { launch, type Served } from "./server";

const VIEWERS = 5000;
const JOINING_AT_ONCE = 100;
/** With this many rounds, one slow round is 1% of the delays, and cannot decide their p99. */
const ROUNDS = 100;
/** The wait after each round. A summary event follows each message, and must reach all viewers. */
const SUMMARY_MS = 350;
/** About the size of the event that one new message makes. */
const FRAME_BYTES = 4000;

interface ViewerGroup {
  /** Resolves to the times at which the viewers received `marker`, once all have. */
  hears: (marker: string) => Promise<number[]>;
  leave: () => void;
}

/** Connects the viewers as bare sockets that share one buffer, to keep the cost of reading low. */
async function connectViewers(url: string): Promise<ViewerGroup> {
  const { port, host } = new URL(url);
  const buffer = Buffer.alloc(2 ** 18);
  const sockets: Socket[] = [];
  let awaited = { marker: "event: summary", times: new Map<number, number>() };

  function join(viewer: number): void {
    function callback(bytes: number): boolean {
      if (!awaited.times.has(viewer) && buffer.subarray(0, bytes).includes(awaited.marker))
        awaited.times.set(viewer, performance.now());
      return true;
    }
    const socket = connect({ host: "127.0.0.1", port: Number(port), onread: { buffer, callback } });
    socket.write(`GET /api/v1/events HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    sockets.push(socket);
  }

  async function heardBy(viewers: number): Promise<number[]> {
    const deadline = performance.now() + 60_000;
    while (awaited.times.size < viewers) {
      if (performance.now() > deadline)
        throw new Error(`Only ${awaited.times.size} viewers heard.`);
      await sleep(5);
    }
    return [...awaited.times.values()];
  }

  while (sockets.length < VIEWERS) {
    for (let n = 0; n < JOINING_AT_ONCE; n++) join(sockets.length);
    await heardBy(sockets.length);
  }
  return {
    hears(marker) {
      awaited = { marker, times: new Map() };
      return heardBy(VIEWERS);
    },
    leave: () => sockets.forEach((socket) => socket.destroy()),
  };
}

/** Compositor is timed from the agent's commit, and the broadcaster from the request to send. */
export async function measureViewers({ url, mesh }: Served): Promise<void> {
  const bare = await launch(fileURLToPath(new URL("bare-broadcaster.js", import.meta.url)));
  const post = (marker: string): unknown =>
    fetch(bare.url, { method: "POST", body: `data: ${marker.padEnd(FRAME_BYTES)}\n\n` });
  const sides = [
    {
      audience: await connectViewers(url),
      tell: (marker: string): unknown => send(mesh, marker),
      restMs: SUMMARY_MS,
    },
    { audience: await connectViewers(bare.url), tell: post, restMs: 20 },
  ].map((side) => ({ ...side, delays: new Array<number>(), spreads: new Array<number>() }));

  for (let round = -2; round < ROUNDS; round++) {
    for (const { audience, tell, restMs, delays, spreads } of sides) {
      const marker = `to all viewers ${round} `;
      const heard = audience.hears(marker);
      void tell(marker);
      const began = performance.now();
      const times = await heard;
      await sleep(restMs);
      if (round < 0) continue;
      const first = Math.min(...times);
      delays.push(...times.map((time) => time - began));
      spreads.push(...times.map((time) => time - first));
    }
  }
  for (const { audience } of sides) audience.leave();
  await bare.stop();
  deleteSent(mesh);

  for (const [samples, from] of [
    ["delays", "the commit"],
    ["spreads", "the first viewer"],
  ] as const) {
    const [measured = NaN, against = NaN] = sides.map((side) => percentile(side[samples], 0.99));
    const what = `Delay to 5,000 viewers from ${from}, p99, against a bare broadcaster`;
    printComparison({ what, unit: "ms", measured, against, target: { most: 1.5 } });
  }
}
