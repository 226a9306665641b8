import { useEffect, useState } from "react";
import { sendJson, trust, troubleOf } from "@/components/records/live/api";
import type { SqlRequest, SqlResult } from "@/lib/sql/model";

export type Run =
  | { state: "idle" | "running" }
  | { state: "done"; result: SqlResult }
  | { state: "failed"; message: string };

export interface Running {
  run: Run;
  again: () => void;
  stop: () => void;
}

/** Runs a query whenever it changes. Leaving, or stopping, ends it on the server too. */
export function useResult(request: SqlRequest): Running {
  const [round, setRound] = useState(0);
  const [ended, setEnded] = useState<{ key: string; run: Run } | null>(null);
  const body = request.sql.trim() === "" ? null : JSON.stringify(request);
  const key = `${round} ${body ?? ""}`;
  const waiting = body !== null && ended?.key !== key;

  useEffect(() => {
    if (!waiting) return;
    const life = new AbortController();
    sendJson<SqlResult>("sql", trust(body), { signal: life.signal }).then(
      (result) => setEnded({ key, run: { state: "done", result } }),
      (error: unknown) => {
        if (!life.signal.aborted)
          setEnded({ key, run: { state: "failed", message: troubleOf(error).message } });
      },
    );
    return () => life.abort();
  }, [waiting, body, key]);

  return {
    run: ended?.key === key ? ended.run : { state: waiting ? "running" : "idle" },
    again: () => setRound(round + 1),
    stop: () => setEnded({ key, run: { state: "idle" } }),
  };
}
