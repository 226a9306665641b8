import { Piscina } from "piscina";
import { Refusal } from "@/lib/errors/refusal";
import type { Audience } from "@/lib/model/tier";
import type { QueryCall } from "./queries";

/** Starting a thread is slow, so a second one stays ready for requests during a slow query. */
const THREADS = { kept: 2, most: 3 };
const IDLE_MS = 60_000;

export interface QueryTask extends QueryCall {
  dataDir: string;
  /** Rises when the index is replaced, so that a thread opens the new file. */
  generation: number;
  audience: Audience;
}

/** An error loses its members when it is thrown across threads, so it is returned instead. */
export type QueryResult =
  | { answer: unknown }
  | { refusal: ConstructorParameters<typeof Refusal> }
  | { error: Error; code: string };

export interface QueryThreads {
  run: (task: QueryTask) => Promise<unknown>;
  stop: () => void;
}

export function startQueryThreads(script: URL): QueryThreads {
  const pool = new Piscina<QueryTask, QueryResult>({
    filename: script.href,
    minThreads: THREADS.kept,
    maxThreads: THREADS.most,
    idleTimeout: IDLE_MS,
    // With V8's default limits, each thread's heap grows far beyond what any answer needs.
    resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 },
    recordTiming: false,
  });
  return {
    async run(task) {
      const result = await pool.run(task);
      if ("refusal" in result) throw new Refusal(...result.refusal);
      if ("error" in result) throw Object.assign(result.error, { code: result.code });
      return result.answer;
    },
    stop: () => void pool.destroy(),
  };
}
