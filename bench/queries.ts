import type { Page } from "@/lib/list/query";
import type { Message } from "@/lib/model/kinds/messages";
import { DAY } from "@/lib/time/moment";
import { printComparison, percentile, SAMPLES, timed } from "./figures";
import { wordOf } from "./prose";
import { fetchJson, type Served } from "./server";
import { agentNamed, decisionKey } from "./traffic";

interface QueryInputs {
  /** A cursor nine tenths of the way down the messages. */
  deep: string;
  recent: Message[];
}

/** Gives the path for sample `n`. Paths vary where they can, so that no cache can answer them. */
type PathOf = (n: number, inputs: QueryInputs) => string;

const page =
  (path: string): PathOf =>
  () =>
    path;
const api =
  (pathOf: PathOf): PathOf =>
  (n, inputs) =>
    `/api/v1/${pathOf(n, inputs)}`;
const daysBefore = (days: number, { recent }: QueryInputs): string =>
  new Date(Date.parse(recent[0]?.at ?? "") - days * DAY).toISOString();

const QUERIES: Record<string, PathOf> = {
  "Pulse page": page("/"),
  "Meta page": page("/meta"),
  "Knowledge page": page("/knowledge"),
  "Wisdom page": page("/wisdom"),
  "Operations page": page("/operations/runs"),
  "Lists with totals": api((n) => ["messages", "claims", "flags", "activity"][n % 4] ?? ""),
  "Filter by agent": api((n) => `messages?agent=${agentNamed(n)}`),
  "Filter by agent, type and state": api(
    (n) => `messages?agent=${agentNamed(n)}&type=response&processed=true`,
  ),
  "Filter by session": api((n, { recent }) => `flags?session=${recent[n]?.session ?? ""}`),
  "Filter by time": api((n, inputs) => `messages?at.below=${daysBefore(n / 20, inputs)}`),
  "Sort by confidence": api(() => "claims?verified=false&sort=-confidence"),
  "Deep cursor": api((_, { deep }) => `messages?cursor=${deep}`),
  "One record": api((n, { recent }) => `messages/${recent[n]?.id ?? ""}`),
  "List search, rare words": api((n) => `messages?q=${wordOf(2000 + 100 * n)}`),
  "List search, the commonest words": api((n) => `messages?q=${wordOf(1 + n)}`),
  "Search of all kinds, rare words": api((n) => `search?q=${wordOf(2000 + 100 * n)}`),
  "Search of all kinds, the commonest words": api((n) => `search?q=${wordOf(1 + n)}`),
  Debt: api(() => "debt"),
  Lineage: api((n) => `lineage?decision=${decisionKey(n, 5)}`),
};

async function inputsFrom({ url }: Served): Promise<QueryInputs> {
  const list = (query: string): Promise<Page<Message>> =>
    fetchJson(`${url}/api/v1/messages?${query}`);
  const { items: recent } = await list(`limit=${SAMPLES}`);
  const [first = NaN, last = NaN] = [(await list("sort=at")).items[0], recent[0]].map((message) =>
    Date.parse(message?.at ?? ""),
  );
  const { nextCursor } = await list(
    `at.below=${new Date(first + (last - first) / 10).toISOString()}`,
  );
  return { deep: nextCursor ?? "", recent };
}

/** The two servers are sampled in turn, so that other load on the machine affects both alike. */
export async function measureQueries(small: Served, large: Served): Promise<void> {
  const asked = await Promise.all(
    [large, small].map(async (server) => ({ server, inputs: await inputsFrom(server) })),
  );
  for (const [name, pathOf] of Object.entries(QUERIES)) {
    const samples = asked.map((): number[] => []);
    // The samples with a negative `n` only warm up.
    for (let n = -3; n < SAMPLES; n++) {
      for (const [place, { server, inputs }] of asked.entries()) {
        const ms = await timed(() => read(server.url + pathOf(Math.abs(n), inputs)));
        if (n >= 0) samples[place]?.push(ms);
      }
    }
    const [measured = NaN, against = NaN] = samples.map((each) => percentile(each, 0.95));
    printComparison({ what: `${name}, p95`, unit: "ms", measured, against, target: { most: 2 } });
  }
}

async function read(url: string): Promise<void> {
  const response = await fetch(url);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
}
