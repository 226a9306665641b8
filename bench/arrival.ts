import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { asAgent, deleteOldMessage, send, SESSION, deleteSent } from "./agent";
import { open } from "./browser";
import { printComparison, percentile, SAMPLES } from "./figures";
import { type Served, settled } from "./server";

const WARM_UPS = 3;
const REST_MS = 50;

interface Side {
  url: string;
  mesh: string;
  page: Page;
}

/** Calls `write`, and returns the milliseconds from its end until `marker` is in the page. */
export async function delayOf(page: Page, marker: string, write: () => void): Promise<number> {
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
  }, marker);
  write();
  const written = Date.now();
  return (await watch.evaluate(({ seen }) => seen)) - written;
}

/** Takes samples on the large mesh and the small one in turn. */
async function measure(
  { name, most }: { name: string; most: number },
  sides: Side[],
  sample: (side: Side, n: number) => Promise<number>,
): Promise<void> {
  const samples = sides.map((): number[] => []);
  for (let n = 0; n < WARM_UPS + SAMPLES; n++) {
    for (const [place, side] of sides.entries()) {
      await sleep(REST_MS);
      const ms = await sample(side, n);
      if (n >= WARM_UPS) samples[place]?.push(ms);
    }
  }
  const [measured = NaN, against = NaN] = samples.map((each) => percentile(each, 0.95));
  const what = `From commit to page, ${name}, p95`;
  printComparison({ what, unit: "ms", measured, against, target: { most } });
}

function arrivalOf({ mesh, page }: Side, marker: string, place: number): Promise<number> {
  return delayOf(page, marker, () => send(mesh, marker, { place }));
}

/**
 * Times how long an agent's commit takes to show in the browser, on the large mesh against the
 * small one. Both servers must have just been restarted, and have read no commit since.
 */
export async function measureArrival(
  browser: Browser,
  small: Served,
  large: Served,
): Promise<void> {
  const servers = [large, small];
  const sides: Side[] = [];
  for (const { url, mesh } of servers) sides.push({ url, mesh, page: await open(browser, url) });
  const rest = (): Promise<unknown> => Promise.all(servers.map(settled));

  // Each sample uses a different agent, so each is the first commit to that database.
  await measure({ name: "the first after a restart", most: 2 }, sides, (side, n) =>
    arrivalOf(side, `restarted ${n} `, n),
  );

  await rest();
  await measure({ name: "a new row", most: 1.5 }, sides, (side, n) =>
    arrivalOf(side, `arrived ${n} `, 0),
  );

  for (const { url, mesh, page } of sides) {
    // This message stays unprocessed, and the 500 after it keep it out of the newest rows.
    send(mesh, "open ");
    send(mesh, "later ", { count: 500 });
    await page.goto(`${url}/meta?messages.filenames=open 1.json`);
    await page.getByText("open 1", { exact: true }).first().waitFor();
  }
  await rest();
  const update = `UPDATE transport_messages SET message_type = ?
    WHERE id = (SELECT max(id) - 500 FROM transport_messages) AND session_name = '${SESSION}'`;
  await measure({ name: "a change to an open row", most: 1.5 }, sides, ({ mesh, page }, n) =>
    delayOf(page, `changed${n}x`, () =>
      asAgent(mesh, 0, (db) => db.prepare(update).run(`changed${n}x`)),
    ),
  );

  // Deletions come last, since they leave the large server with tables to scan for minutes.
  for (const { page, url } of sides) await page.goto(url);
  await rest();
  const restorations: (() => void)[] = [];
  await measure({ name: "the first after a deletion", most: 2 }, sides, async (side, n) => {
    restorations.push(deleteOldMessage(side.mesh, n));
    await sleep(REST_MS);
    return arrivalOf(side, `deleted ${n} `, n);
  });

  for (const { mesh, page } of sides) {
    await page.close();
    for (let place = 0; place < WARM_UPS + SAMPLES; place++) deleteSent(mesh, place);
  }
  for (const restore of restorations) restore();
}
