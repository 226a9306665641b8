import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { DEFAULT_RETENTION_DAYS } from "@/lib/history/model";
import type { ItemOf, ListName } from "@/lib/list/name";
import { MAX_LIMIT, type Page, parseListQuery } from "@/lib/list/query";
import type { Summary } from "@/lib/live/summary";
import type { Audience } from "@/lib/model/tier";
import { DEFAULT_TOKENS_PER_CALL } from "@/lib/psychometrics/tokens";
import { startIngest } from "@/server/cli/all-sources";
import type { Journal } from "@/server/journal/journal";
import type { Settings } from "@/server/platform/settings";
import { type Engine, startEngine } from "@/server/queries/engine";
import { listRecords } from "@/server/queries/list";

/** A folder that is removed when the test ends. Its name has characters that a URL must escape. */
export function scratchFolder(): string {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "compositor-")));
  onTestFinished(() => {
    rmSync(parent, { recursive: true, force: true, maxRetries: 5 });
  });
  const folder = join(parent, "é #1 100%");
  mkdirSync(folder);
  return folder;
}

export interface Watching {
  engine: Engine;
  settings: Settings;
  page: <L extends ListName>(list: L, query?: string, audience?: Audience) => Page<ItemOf<L>>;
  /** Every page of a list. */
  all: <L extends ListName>(list: L, query?: string, audience?: Audience) => ItemOf<L>[];
  total: (list: ListName, query?: string) => number;
  summary: (audience?: Audience) => Summary;
  stop: () => void;
}

/** The real engine on this thread, ready, and stopped when the test ends. */
export async function watching(
  paths: string | string[],
  overrides: Partial<Settings> = {},
  journal?: Journal,
): Promise<Watching> {
  const settings: Settings = {
    paths: [paths].flat(),
    traces: [],
    events: [],
    psqUrl: null,
    tokensPerCall: DEFAULT_TOKENS_PER_CALL,
    dataDir: scratchFolder(),
    runDir: scratchFolder(),
    timezone: "America/Chicago",
    aliases: {},
    build: "test",
    demo: false,
    readOnly: false,
    historyDays: DEFAULT_RETENTION_DAYS,
    ...overrides,
  };
  const engine = startEngine(settings, startIngest, journal);
  let stopped = false;

  function stop(): void {
    if (!stopped) engine.stop();
    stopped = true;
  }

  function page<L extends ListName>(
    list: L,
    query = "",
    audience: Audience = "full",
  ): Page<ItemOf<L>> {
    const found = listRecords(
      engine.views[audience].reader,
      parseListQuery(list, new URLSearchParams(query)),
    );
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- a list holds its own kind
    return found as Page<ItemOf<L>>;
  }

  function all<L extends ListName>(
    list: L,
    query = "",
    audience?: Audience,
    cursor = "",
  ): ItemOf<L>[] {
    const { items, nextCursor } = page(
      list,
      `${query}&limit=${MAX_LIMIT}&cursor=${cursor}`,
      audience,
    );
    return nextCursor === null ? items : [...items, ...all(list, query, audience, nextCursor)];
  }

  /** The summary that a viewer who connects now is sent. */
  function summary(audience: Audience = "full"): Summary {
    const last = engine.views[audience].channel.catchUp(null).at(-1);
    if (last?.type !== "summary") throw new Error("A stream did not open with a summary.");
    return last.summary;
  }

  onTestFinished(stop);
  await engine.ready;
  return {
    engine,
    settings,
    page,
    all,
    total: (list, query) => page(list, query).total,
    summary,
    stop,
  };
}
