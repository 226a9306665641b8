import { Piscina } from "piscina";
import { Refusal } from "@/lib/refusal";
import type { Audience } from "@/lib/tier";
import type { QueryName } from "./queries";

/** With more than one, a slow query does not hold up the others either. */
const MOST_THREADS = 3;
const IDLE_MS = 60_000;

export interface QueryTask {
  dataDir: string;
  /** Rises when the index is replaced, so that a thread opens the new file. */
  generation: number;
  audience: Audience;
  name: QueryName;
  args: unknown[];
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
    minThreads: 1,
    maxThreads: MOST_THREADS,
    idleTimeout: IDLE_MS,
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
