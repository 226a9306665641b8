import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { printLimit, rounded, printFigure, timed } from "./figures";
import { wordOf } from "./prose";
import { AS_OPERATOR, fetchJson, type Served, settled } from "./server";
import { agentNamed } from "./traffic";

const MOST_MS = 50;
/** A download is abandoned after this long. */
const LONGEST_MS = 2000;
/** The first needs only the main thread, and the second also needs a free query thread. */
const PROBES = ["/api/health", "/api/v1/budgets?limit=1"];

/** A path under `/api/v1/`, with the body of a POST if it is one. */
type Load = [path: string, body?: object];

const LOADS: Record<string, Load[]> = {
  "a list or a search": [
    ["messages?limit=1000"],
    ["records?limit=1000"],
    [`messages?agent=${agentNamed(1)}&urgency=high&sort=turn`],
    [`records?exact=true&q=${wordOf(1).slice(0, 2)}`],
    [`search?q=${wordOf(1).slice(0, 2)}`],
  ],
  "a breakdown, the history or the lineage": [
    ["breakdown?list=messages&by=session"],
    ["debt?limit=all"],
    ["statistics/debt"],
    ["statistics/calibration"],
    ["behaviour"],
    [`history/as-of?at=${new Date(Date.now() - 5 * 86_400_000).toISOString()}`],
    ["lineage"],
    ["lineage/ranking"],
  ],
  "the summary or diagnostics": [["summary"], ["summary?audience=open"], ["diagnostics?level=3"]],
  "an SQL query": [
    ["sql", { sql: "SELECT type, count(*) FROM messages GROUP BY 1" }],
    ["sql", { sql: "SELECT * FROM messages" }],
    ["sql", { sql: "SELECT count(*) FROM lineage" }],
  ],
  "an export": [
    ["export/messages?format=csv"],
    ["export/records?format=json"],
    ["sql/export", { sql: "SELECT * FROM flags LIMIT 20000" }],
    ["lineage/export"],
    ["audit/chain"],
  ],
};

/** Makes a request and discards its answer, so that this process stays free to time the probes. */
function drain(url: string, [path, body]: Load): Promise<void> {
  return new Promise((resolve, reject) => {
    const options = { method: body ? "POST" : "GET", headers: AS_OPERATOR };
    request(`${url}/api/v1/${path}`, options, (response) => {
      if (response.statusCode !== 200)
        reject(new Error(`${path} answered ${response.statusCode ?? 0}.`));
      const timer = setTimeout(() => response.destroy(), LONGEST_MS);
      response.resume().on("close", () => {
        clearTimeout(timer);
        resolve();
      });
    })
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

/** The longest that a small request took while the load ran. */
async function longestDuring(url: string, load: Promise<unknown>): Promise<number> {
  const progress = { done: false, longestMs: 0 };
  async function probe(path: string): Promise<void> {
    do {
      progress.longestMs = Math.max(await timed(() => fetchJson(url + path)), progress.longestMs);
      await sleep(5);
    } while (!progress.done);
  }
  await Promise.all([load.finally(() => (progress.done = true)), ...PROBES.map(probe)]);
  return progress.longestMs;
}

/** Runs each of the slowest queries and exports, and times small requests beside it. */
export async function measureHoldUps(server: Served): Promise<void> {
  for (let n = 0; n < 50; n++)
    await Promise.all(PROBES.map((path) => fetchJson(server.url + path)));
  await settled(server);
  const idleMs = await longestDuring(server.url, sleep(LONGEST_MS));
  printFigure("The longest that a small request takes with no load", `${rounded(idleMs)} ms`);
  for (const [name, loads] of Object.entries(LOADS)) {
    let worst = { ms: 0, path: "" };
    for (const load of loads) {
      // The server may still be reading a page of a download that was abandoned.
      await settled(server);
      const ms = await longestDuring(server.url, drain(server.url, load));
      if (ms > worst.ms) worst = { ms, path: load[0] };
    }
    printLimit(`The longest hold-up by ${name} (\`${worst.path}\`)`, worst.ms, MOST_MS, "ms");
  }
}
