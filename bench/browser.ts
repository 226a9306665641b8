import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import playwright from "@/playwright.config";
import { commit, send, SESSION, unsend } from "./agent";
import { compare, percentile, rounded, state } from "./figures";
import type { Served } from "./server";

const SAMPLES = 30;
const FLOOD = { perSecond: 1000, commitsPerSecond: 10, seconds: 90 };

export async function withBrowser(work: (browser: Browser) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(playwright.use?.launchOptions);
  try {
    await work(browser);
  } finally {
    await browser.close();
  }
}

async function open(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await page.getByRole("status", { name: "Connection" }).getByText("Live").waitFor();
  return page;
}

/** From the end of a write to the moment that its text is in the page. */
async function delayOf(page: Page, mark: string, write: () => void): Promise<number> {
  const watch = await page.evaluateHandle((text) => {
    const seen = new Promise<number>((resolve, reject) => {
      setTimeout(reject, 20_000, new Error(`"${text}" never showed.`));
      new MutationObserver((_, observer) => {
        if (!document.body.textContent.includes(text)) return;
        observer.disconnect();
        resolve(Date.now());
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    return { seen };
  }, mark);
  write();
  const written = Date.now();
  return (await watch.evaluate(({ seen }) => seen)) - written;
}

export async function measureArrival(
  browser: Browser,
  small: Served,
  large: Served,
): Promise<void> {
  const sides = [];
  for (const { url, mesh } of [large, small]) {
    // It stays open, and so is not among the newest rows when it changes.
    send(mesh, "open ");
    send(mesh, "later ", 500);
    const page = await open(browser, url);
    const pinned = await open(browser, `${url}/meta?messages.filenames=open 1.json`);
    sides.push({ mesh, page, pinned, arrivals: new Array<number>(), changes: new Array<number>() });
  }

  for (let n = -3; n < SAMPLES; n++) {
    for (const { mesh, page, pinned, arrivals, changes } of sides) {
      await sleep(500);
      const arrival = await delayOf(page, `arrived ${n} `, () => send(mesh, `arrived ${n} `));
      await sleep(500);
      const update = `UPDATE transport_messages SET message_type = ?
        WHERE session_name = '${SESSION}' AND filename = 'open 1.json'`;
      const change = await delayOf(pinned, `changed${n + 3}x`, () =>
        commit(mesh, update, `changed${n + 3}x`),
      );
      if (n >= 0) arrivals.push(arrival);
      if (n >= 0) changes.push(change);
    }
  }
  for (const { mesh, page, pinned } of sides) {
    await Promise.all([page.close(), pinned.close()]);
    unsend(mesh);
  }

  for (const [samples, name] of [
    ["arrivals", "a new row"],
    ["changes", "a change to an open row"],
  ] as const) {
    const [measured = NaN, against = NaN] = sides.map((side) => percentile(side[samples], 0.95));
    const what = `From commit to page, ${name}, p95`;
    compare({ what, unit: "ms", measured, against, target: { most: 2 } });
  }
}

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
  const flood = setInterval(() => {
    send(mesh, `flood ${commits++} `, FLOOD.perSecond / FLOOD.commitsPerSecond);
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
  const { frames, keys } = await watch.jsonValue();
  await page.close();
  unsend(mesh);

  const sent = rounded((commits * FLOOD.perSecond) / FLOOD.commitsPerSecond / FLOOD.seconds);
  state(
    `Under ${sent} messages a second: key to frame, p95`,
    `${rounded(percentile(keys, 0.95))} ms`,
  );
  state("Under the same: time between frames, p95", `${rounded(percentile(frames, 0.95))} ms`);
  state("Under the same: the page's heap, every 30 s", `${heaps.join(", ")} MB`);
}
