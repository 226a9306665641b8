import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { send, deleteSent } from "./agent";
import { open } from "./browser";
import { percentile, rounded, printFigure } from "./figures";
import type { Served } from "./server";

const FLOOD = { perSecond: 1000, commitsPerSecond: 10, seconds: 18 };

async function typeAndScroll(page: Page): Promise<void> {
  const search = page.getByRole("searchbox").first();
  await search.pressSequentially("flood 12", { delay: 120 });
  await search.clear();
  await scroll(page);
}

async function scroll(page: Page): Promise<void> {
  await page.mouse.move(700, 600);
  for (const way of [1, 1, 1, 1, -1, -1, -1, -1]) {
    await page.mouse.wheel(0, 300 * way);
    await sleep(150);
  }
}

/** Uses the list of messages, and then Pulse, while messages pour in. */
export async function measureFlood(browser: Browser, { url, mesh }: Served): Promise<void> {
  await measurePage(
    "The list of messages",
    await open(browser, `${url}/meta`),
    mesh,
    typeAndScroll,
  );
  await measurePage("Pulse", await open(browser, url), mesh, scroll);
}

async function measurePage(
  name: string,
  page: Page,
  mesh: Served["mesh"],
  act: (page: Page) => Promise<void>,
): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  async function heapMegabytes(): Promise<string> {
    await devtools.send("HeapProfiler.collectGarbage");
    return rounded((await devtools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20);
  }

  const watch = await page.evaluateHandle(() => {
    const frames: number[] = [];
    const keys: number[] = [];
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
  for (let third = 0; third < 3; third++) {
    for (const end = Date.now() + (FLOOD.seconds * 1000) / 3; Date.now() < end;) await act(page);
    heaps.push(await heapMegabytes());
  }
  clearInterval(flood);
  const seconds = (performance.now() - began) / 1000;
  const { frames, keys } = await watch.jsonValue();
  await page.close();
  deleteSent(mesh);

  const sent = rounded((commits * FLOOD.perSecond) / FLOOD.commitsPerSecond / seconds);
  const p95 = (times: number[]): string => `${rounded(percentile(times, 0.95))} ms`;
  printFigure(`${name}, under ${sent} messages a second: time between frames, p95`, p95(frames));
  if (keys.length > 0) printFigure("Under the same: key to frame, p95", p95(keys));
  printFigure(
    `Under the same: the page's heap, every ${FLOOD.seconds / 3} s`,
    `${heaps.join(", ")} MB`,
  );
}
