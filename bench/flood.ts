import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { send, unsend } from "./agent";
import { open } from "./browser";
import { percentile, rounded, state } from "./figures";
import type { Served } from "./server";

const FLOOD = { perSecond: 1000, commitsPerSecond: 10, seconds: 18 };

/** Types and scrolls in the list of messages while they pour in. */
export async function measureFlood(browser: Browser, { url, mesh }: Served): Promise<void> {
  const page = await open(browser, `${url}/meta`);
  const devtools = await page.context().newCDPSession(page);
  async function heapMegabytes(): Promise<string> {
    await devtools.send("HeapProfiler.collectGarbage");
    return rounded((await devtools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20);
  }

  const watch = await page.evaluateHandle(() => {
    const [frames, keys] = [new Array<number>(), new Array<number>()];
    (function next(last: number): void {
      requestAnimationFrame((now) => {
        frames.push(now - last);
        next(now);
      });
    })(performance.now());
    addEventListener("keydown", ({ timeStamp }) => {
      requestAnimationFrame(() => keys.push(performance.now() - timeStamp));
    });
    return { frames, keys };
  });

  let commits = 0;
  const began = performance.now();
  const flood = setInterval(() => {
    send(mesh, `flood ${commits++} `, { count: FLOOD.perSecond / FLOOD.commitsPerSecond });
  }, 1000 / FLOOD.commitsPerSecond);
  const heaps: string[] = [];
  const search = page.getByRole("searchbox").first();
  for (let third = 0; third < 3; third++) {
    for (const end = Date.now() + (FLOOD.seconds * 1000) / 3; Date.now() < end;) {
      await search.pressSequentially("flood 12", { delay: 120 });
      await search.clear();
      await page.mouse.move(700, 600);
      for (const way of [1, 1, 1, 1, -1, -1, -1, -1]) {
        await page.mouse.wheel(0, 300 * way);
        await sleep(150);
      }
    }
    heaps.push(await heapMegabytes());
  }
  clearInterval(flood);
  const seconds = (performance.now() - began) / 1000;
  const { frames, keys } = await watch.jsonValue();
  await page.close();
  unsend(mesh);

  const sent = rounded((commits * FLOOD.perSecond) / FLOOD.commitsPerSecond / seconds);
  state(
    `Under ${sent} messages a second: key to frame, p95`,
    `${rounded(percentile(keys, 0.95))} ms`,
  );
  state("Under the same: time between frames, p95", `${rounded(percentile(frames, 0.95))} ms`);
  state(`Under the same: the page's heap, every ${FLOOD.seconds / 3} s`, `${heaps.join(", ")} MB`);
}
